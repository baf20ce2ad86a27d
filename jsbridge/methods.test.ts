import { expect, onTestFinished, test } from "vitest";
import { getSharedEngine } from "./client/index.ts";
import { open } from "./index.ts";

test.each([
  [{ table: "Notes", calls: [{ operation: 3 }] }, "argument/calls/0/operation has the wrong type"],
  [{ table: 1n }, "cannot be serialized as JSON"],
])("a method that takes JSON text rejects %o with a TypeError", async (argument, message) => {
  const db = await open();
  onTestFinished(() => db.close());
  await expect(db.ask("review", argument)).rejects.toMatchObject({
    name: "TypeError",
    message: expect.stringContaining(message),
  });
});

test("collectGarbageIfDue collects once garbage has accumulated, and not again at once", async () => {
  const handle = (await getSharedEngine()).open();
  onTestFinished(() => handle.close());
  const request = JSON.stringify({ TableName: "Missing", Item: { text: { S: "x".repeat(100_000) } } });
  // Without the call, a collection would start at 16 MB of garbage.
  for (let i = 0; i < 70; i++) handle.call("PutItem", request, "json");
  expect(handle.callOwnerMethod("collectGarbageIfDue", {})).toBe(true);
  expect(handle.callOwnerMethod("collectGarbageIfDue", {})).toBe(false);
});

test.each([
  ["a missing operation", (db) => db.call(), "operation must be a string, but its type is undefined"],
  ["an operation that is an object", (db) => db.call({ length: 1e9 }), "operation must be a string"],
  ["a Region that is null", (db) => db.attempt("ListTables", {}, null), "region must be a string"],
  ["a request that is a function", (db) => db.call("Scan", () => 1), "request must be an object"],
  ["a missing script", (db) => db.run(), "text must be a string"],
  ["a duration that is text", (db) => db.advance("x"), "ms has the wrong type"],
  ["a setting that is text", (db) => db.ask("configure", { lagMs: "x" }), "lagMs has the wrong type"],
  ["a step without an operation", (db) => db.apply([{ request: {} }]), "but has [request]"],
])("%s is a TypeError, and does not stop the engine", async (_, sendInvalidCall, message) => {
  const db = await open();
  onTestFinished(() => db.close());
  await expect(sendInvalidCall(db)).rejects.toMatchObject({
    name: "TypeError",
    message: expect.stringContaining(message),
  });
  expect(await db.call("ListTables")).toEqual({ TableNames: [] });
});
