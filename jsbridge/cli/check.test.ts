import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { createEmptyDesign } from "../design/document.ts";
import { blogKeyCondition, createPattern, createPost, definition } from "../design/testing/posts.ts";
import { printWorkspace } from "../files/workspace/file.ts";
import { BUILT_CLI_PATH } from "./testing/serve.ts";

function buildWorkspaceFile(...patterns) {
  const tables = [{ definition, items: [createPost("a", 1), createPost("a", 2)] }];
  return printWorkspace({
    name: "Blogs",
    tables,
    design: { ...createEmptyDesign(), patterns },
    settings: { throttle: true },
  });
}

/** Runs `dynascope check` on `files`, which maps names to contents. A file with undefined contents is not created. */
function runCheck(files) {
  const cwd = mkdtempSync(join(tmpdir(), "dynascope-check-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) if (text) writeFileSync(join(cwd, name), text);
  return spawnSync(process.execPath, [BUILT_CLI_PATH, "check", ...Object.keys(files)], { cwd, encoding: "utf8" });
}

test("check passes a valid design, even with a byte order mark and CRLF line endings", () => {
  const text = buildWorkspaceFile(createPattern("Posts of a blog", "Query", blogKeyCondition, { budget: 1 }));
  expect(runCheck({ "a.json": `\ufeff${text.replaceAll("\n", "\r\n")}` })).toMatchObject({
    status: 0,
    stdout: "a.json\n  ok    Posts of a blog (Query Posts, 0.5 RCU)\n  1 of 1 passed.\n",
  });
});

test("check fails a Scan, an exceeded budget and a changed result, and reports each cause", () => {
  const { status, stdout } = runCheck({
    "a.json": buildWorkspaceFile(
      createPattern("All\n::error", "Scan", {}, { budget: 1 }),
      createPattern("First", "Query", blogKeyCondition, { expected: [createPost("a", 1)] }),
    ),
  });
  expect(status).toBe(1);
  expect(stdout.split("\n")).toEqual([
    "a.json",
    "  FAIL  All ::error (Scan Posts, 2 RCU)",
    "        It runs as a Scan, so its cost grows with the table.",
    "        It consumes 2 capacity units, over its budget of 1.",
    "  FAIL  First (Query Posts, 0.5 RCU)",
    "        Its answer has changed: 0 items missing, 1 item not expected.",
    '        + {"blog":"a","post":2}',
    "  0 of 2 passed.",
    "",
  ]);
});

test("a file that cannot be read fails, and the others are still checked", () => {
  const { status, stdout } = runCheck({
    "missing.json": undefined,
    "other.json": "{}",
    "good.json": buildWorkspaceFile(),
  });
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /missing.json\n.*no such file.*\nother.json\n.*cannot be opened.*\ngood.json\n.*no access patterns/,
  );
  expect(runCheck({})).toMatchObject({ status: 2, stderr: expect.stringContaining("Name at least one file") });
});

test.each([
  ["a small file", (text) => text],
  ["a streamed file", gzipSync],
])("check reports a repeated key in %s", (_, encode) => {
  const workspace = JSON.parse(buildWorkspaceFile(createPattern("Posts", "Query", blogKeyCondition)));
  workspace.tables[0].items.push(createPost("a", 1));
  expect(runCheck({ "a.json": encode(JSON.stringify(workspace)) }).stdout.split("\n")).toEqual([
    "a.json",
    "  note  Posts: 1 item with the same key as another.",
    "  ok    Posts (Query Posts, 0.5 RCU)",
    "  1 of 1 passed.",
    "",
  ]);
});
