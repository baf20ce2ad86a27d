import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { CreateTableCommand, PutItemCommand, ScanCommand } from "@aws-sdk/client-dynamodb";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { watch } from "../index.ts";
import { assertSurvivesKills, KILL_COUNT } from "../testing/crash-recovery.ts";
import { createHttpClient, createSdkClient, postOperation } from "../testing/http-clients.ts";
import { buildNote, buildNotesTable, buildPutNoteRequest, scanNoteIds } from "../testing/notes-table.ts";
import { createTemporaryDirectory } from "../testing/temporary-resources.ts";
import { BUILT_CLI_PATH, startServe } from "./testing/serve.ts";

describe("a running server", () => {
  let server: Awaited<ReturnType<typeof startServe>>;
  beforeAll(async () => {
    server = await startServe(["--allow-origin", "http://localhost:5173/"]);
    await createSdkClient(server.endpoint).send(new CreateTableCommand(buildNotesTable()));
  });
  afterAll(() => server.kill());

  /** Returns the status of a GET. It avoids `fetch`, which normalizes `path` and ignores a Host header. */
  async function fetchStatus(path: string, headers = {}) {
    const [response] = await once(request(server.endpoint, { path, headers }).end(), "response");
    return response.resume().statusCode;
  }

  test("serves the AWS SDK", async () => {
    const sdk = createSdkClient(server.endpoint);
    await sdk.send(new PutItemCommand(buildPutNoteRequest(1)));
    expect((await sdk.send(new ScanCommand({ TableName: "Notes" }))).Items).toEqual([buildNote(1)]);
    const oversized = sdk.send(new PutItemCommand(buildPutNoteRequest(2, "x".repeat(17 << 20))));
    await expect(oversized).rejects.toMatchObject({
      name: "RequestEntityTooLarge",
      $metadata: { httpStatusCode: 413 },
    });
  });

  test("reports each request and its trace to watch", async () => {
    expect(server.startupMessage.split("\n")[0]).toContain(`${server.endpoint}/#/explore?attach=/`);
    const feed = watch(server.endpoint);
    expect((await feed.next()).value).toEqual({ outcomes: [], missed: 0 });
    await createHttpClient(server.endpoint).call("PutItem", buildPutNoteRequest(1));
    await postOperation(server.endpoint, "GetItem", "not JSON");
    expect((await feed.next()).value.outcomes).toMatchObject([
      { operation: "PutItem", request: buildPutNoteRequest(1), response: {}, trace: { writeUnits: 1 } },
      { operation: "GetItem", request: {}, error: { name: "SerializationException" } },
    ]);
    await feed.return(undefined);
  });

  test.each(["https://example.com", "null", "http://localhost:1", "http://localhost.example.com"])(
    "rejects a request from the origin %s",
    async (origin) => {
      const reply = await postOperation(server.endpoint, "DeleteTable", { TableName: "Notes" }, { origin });
      expect([reply.status, reply.headers.get("access-control-allow-origin")]).toEqual([403, null]);
      expect(await createHttpClient(server.endpoint).call("ListTables")).toEqual({ TableNames: ["Notes"] });
    },
  );

  test("accepts its own origin and one from --allow-origin", async () => {
    for (const origin of [server.endpoint, "http://localhost:5173"]) {
      const reply = await postOperation(server.endpoint, "ListTables", {}, { origin });
      expect([reply.status, reply.headers.get("access-control-allow-origin")]).toEqual([200, origin]);
    }
    const headers = { origin: "http://localhost:5173", "access-control-request-headers": "x-amz-target" };
    const preflight = await fetch(server.endpoint, { method: "OPTIONS", headers });
    expect(preflight.headers.get("access-control-allow-headers")).toBe("x-amz-target");
  });

  test("checks the origin of a GET of the report, unlike that of a file", async () => {
    const headers = { origin: "https://example.com" };
    expect(await fetchStatus("/_dynascope/report")).toBe(200);
    expect(await fetchStatus("/_dynascope/report", headers)).toBe(403);
    expect(await fetchStatus("/host.json", headers)).toBe(200);
  });

  test("accepts only a loopback Host header", async () => {
    expect(await fetchStatus("/host.json", { host: "127.0.0.1:1" })).toBe(200);
    expect(await fetchStatus("/host.json", { host: "localhost.example.com" })).toBe(403);
  });

  test.each(["/../engine.wasm", "/..%2fengine.wasm", "/%2e%2e/%2e%2e/package.json", "/%", "/%00"])(
    "serves nothing outside the site for %s",
    async (path) => expect(await fetchStatus(path)).toBe(404),
  );

  test("makes a second server on its port fail", async () => {
    await expect(startServe(["--port", new URL(server.endpoint).port])).rejects.toThrow(/in use.*--port/);
  });
});

describe("--data", () => {
  test("loses no acknowledged write and no part of a transaction to kill -9", {
    timeout: KILL_COUNT * 10_000,
  }, async () => {
    const directory = await createTemporaryDirectory();
    expect(await assertSurvivesKills(() => startServe(["--data", directory]))).toBeGreaterThan(0);
  });

  test("rejects a second process, and exits with 0 on SIGTERM", async () => {
    const directory = await createTemporaryDirectory();
    const first = await startServe(["--data", directory]);
    await expect(startServe(["--data", directory])).rejects.toThrow(/in use by another/);
    expect(await first.kill("SIGTERM")).toBe(0);
  });

  test("fails to start on a corrupt data file, and names it", async () => {
    const directory = await createTemporaryDirectory();
    await writeFile(join(directory, "dynascope.data"), "This is not a database, but it is someone's file.");
    await expect(startServe(["--data", directory])).rejects.toThrow(/dynascope.data has been left as it is/);
  });
});

test("isolated databases start from the seed, and share the report that SIGINT writes", async () => {
  const directory = await createTemporaryDirectory();
  const [seedPath, reportPath] = [join(directory, "table.json"), join(directory, "report.json")];
  await writeFile(seedPath, JSON.stringify(buildNotesTable()));
  const flags = ["--isolate", "--seed", seedPath, "--report", reportPath, "--host", "127.0.0.1"];
  const server = await startServe(["-jar", "DynamoDBLocal.jar", "-inMemory", ...flags]);
  onTestFinished(() => server.kill());
  const clients = ["us-east-1", "eu-west-1"].map((region) => createSdkClient(server.endpoint, { region }));
  for (const client of clients) await client.send(new PutItemCommand(buildPutNoteRequest(1)));
  await fetch(`${server.endpoint}/_dynascope/restore?accessKeyId=test&region=eu-west-1`, { method: "POST" });
  const scans = await Promise.all(clients.map((client) => client.send(new ScanCommand({ TableName: "Notes" }))));
  expect(scans.map(({ Count }) => Count)).toEqual([1, 0]);
  expect(await scanNoteIds(createHttpClient(server.endpoint))).toEqual([]);
  expect(await server.kill("SIGINT")).toBe(0);
  expect(JSON.parse(await readFile(reportPath, "utf8"))).toMatchObject({ requestCount: 5, writeUnits: 2 });
});

test.each([
  [["serve", "--port", "eighty"], 1, /--port takes a number/],
  [["serve", "--report", join(BUILT_CLI_PATH, "report.md")], 1, /--report cannot write/],
  [["serve", "--prot", "80"], 2, /Unknown option '--prot'/],
  [["server"], 2, /no command "server"/],
  [["--help"], 0, /dynascope serve \[--port N]/],
  [["--version"], 0, /^\d+\.\d+\.\d+/],
])("dynascope %j exits with %i", (args, expected, outputPattern) => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BUILT_CLI_PATH, ...args], { encoding: "utf8" });
  expect([status, stdout + stderr]).toEqual([expected, expect.stringMatching(outputPattern)]);
});
