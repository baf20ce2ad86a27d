/** Resources that are released when the current Vitest test finishes. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type OpenOptions, open } from "../index.ts";

export async function openForTest(options?: OpenOptions, opener = open) {
  const db = await opener(options);
  onTestFinished(() => db.close());
  return db;
}

export async function createTemporaryDirectory(): Promise<string> {
  const directory = await mkdtemp(join(tmpdir(), "dynascope-"));
  onTestFinished(() => rm(directory, { recursive: true, force: true }));
  return directory;
}
