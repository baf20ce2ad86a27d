import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { buildNotesTable, buildPutNoteRequest, scanNoteIds } from "../testing/notes-table.ts";
import { createTemporaryDirectory, openForTest } from "../testing/temporary-resources.ts";
import { runCommandLine } from "./command-line.ts";

/** Runs `dynascope check --baseline` on files with the given contents, and returns its exit status and output. */
async function runCheck(texts, ...flags) {
  const directory = await createTemporaryDirectory();
  const files = texts.map((_, index) => join(directory, `${index}.json`));
  await Promise.all(texts.map((text, index) => text && writeFile(files[index], text)));
  const lines = [];
  for (const method of ["log", "error"]) vi.spyOn(console, method).mockImplementation((line) => lines.push(line));
  onTestFinished(() => vi.restoreAllMocks());
  return { status: await runCommandLine(["check", "--baseline", ...files, ...flags]), output: lines.join("\n") };
}

async function recordSuite({ withScan }) {
  const db = await openForTest();
  const { report } = await db.recordRequests(async () => {
    await db.createTable(buildNotesTable());
    await db.put(buildPutNoteRequest(1));
    if (withScan) await scanNoteIds(db);
  });
  return JSON.stringify(report, null, 2);
}

test("check --baseline fails for a new Scan, and passes when it is removed", async () => {
  const [plain, scanning] = [await recordSuite({ withScan: false }), await recordSuite({ withScan: true })];
  expect(await runCheck([plain, scanning])).toEqual({
    status: 1,
    output: expect.stringMatching(/^FAIL {2}Scan on Notes: PROJECT id\n.*A new Scan/),
  });
  expect(await runCheck([`\uFEFF${scanning.replaceAll("\n", "\r\n")}`, plain])).toEqual({
    status: 0,
    output: expect.stringMatching(/^gone {2}Scan on Notes/),
  });
});

test("check --baseline names a file that is missing or is not a report, and needs two files", async () => {
  const report = await recordSuite({ withScan: false });
  expect(await runCheck([undefined, report])).toEqual({ status: 1, output: expect.stringMatching(/ENOENT.*0\.json/) });
  expect(await runCheck([report, "{}"])).toEqual({
    status: 1,
    output: expect.stringMatching(/1\.json is not a report/),
  });
  expect(await runCheck([report])).toEqual({ status: 2, output: expect.stringContaining("takes two reports") });
  expect(await runCheck([report, report], "--tolerance", "10%")).toMatchObject({ status: 0 });
  expect(await runCheck([report, report], "--tolerance", "ten")).toMatchObject({ status: 2 });
});
