import { expect, onTestFinished, test, vi } from "vitest";
import { openForTest } from "../testing/temporary-resources.ts";
import { startServe } from "./testing/serve.ts";

test("an attached client runs a stateless method without contacting the endpoint", async () => {
  const server = await startServe();
  onTestFinished(() => server.kill());
  const db = await openForTest({ endpoint: server.endpoint });
  const fetchSpy = vi.spyOn(globalThis, "fetch");
  onTestFinished(() => fetchSpy.mockRestore());

  expect(await db.ask("sortValues", { values: [{ S: "😀" }, { S: "Ａ" }] })).toEqual([1, 0]);
  expect(fetchSpy).not.toHaveBeenCalled();
});
