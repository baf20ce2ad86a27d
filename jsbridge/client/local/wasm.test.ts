import { expect, test, vi } from "vitest";
import { compileEngine } from "#platform";
import { startEngine } from "./wasm.ts";

vi.mock("../../contract/generated/hash.ts", () => ({ CONTRACT_HASH: "0123456789abcdef" }));

test("the loader rejects an engine with another contract hash, and names both hashes", async () => {
  const { CONTRACT_HASH: engineHash } = await vi.importActual("../../contract/generated/hash.ts");
  await expect(startEngine(await compileEngine())).rejects.toThrow(
    `engine.wasm has the contract hash ${engineHash}, but this script expects 0123456789abcdef.`,
  );
});
