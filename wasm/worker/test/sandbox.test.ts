import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { CreateTableCommand, ListTablesCommand, PutItemCommand, ScanCommand } from "@aws-sdk/client-dynamodb";
import { afterAll, beforeAll, expect, test } from "vitest";
import { watch } from "../../../jsbridge/index.ts";
import { createHttpClient, createSdkClient, postOperation } from "../../../jsbridge/testing/http-clients.ts";
import {
  buildNote,
  buildNotes,
  buildNotesTable,
  buildPutNoteRequest,
  scanNoteIds,
} from "../../../jsbridge/testing/notes-table.ts";
import { openForTest } from "../../../jsbridge/testing/temporary-resources.ts";
import { startWorkerd, type Workerd } from "./testing/workerd.ts";

const DAY_MS = 86_400_000;
let worker: Workerd;

beforeAll(async () => {
  worker = await startWorkerd();
});
afterAll(() => worker.kill());

async function createNotesSandbox() {
  const endpoint = await worker.newSandbox();
  await createHttpClient(endpoint).call("CreateTable", buildNotesTable());
  return endpoint;
}

async function listStoredFiles() {
  const names = await readdir(worker.dataDirectory, { recursive: true });
  return names.filter((name) => name.includes(".sqlite"));
}

test("a new sandbox is a DynamoDB endpoint, with or without a trailing slash, and expires in 7 days", async () => {
  const { endpoint, expiresAt } = await (await worker.postSandbox()).json();
  expect(endpoint).toMatch(new RegExp(`^${worker.url}/sandboxes/[a-z2-7]{26}[0-9a-f]{8}$`));
  expect(Math.floor((Date.parse(expiresAt) - Date.now()) / DAY_MS)).toBe(7);

  await createSdkClient(endpoint).send(new CreateTableCommand(buildNotesTable()));
  await createSdkClient(`${endpoint}/`).send(new PutItemCommand(buildPutNoteRequest("東京")));
  expect((await createSdkClient(endpoint).send(new ScanCommand({ TableName: "Notes" }))).Items).toEqual([
    buildNote("東京"),
  ]);
  expect((await postOperation(endpoint, "PutItem", buildPutNoteRequest(1))).headers.get("x-amz-crc32")).toBe(
    "2745614147",
  );
  expect(await (await fetch(`${endpoint}/about`)).json()).toMatchObject({ expiresAt, limits: { tables: 50 } });
});

test("a sandbox has a report and faults, but no checkpoints", async () => {
  const endpoint = await createNotesSandbox();
  const post = (route, body?) => fetch(`${endpoint}/_dynascope/${route}`, { method: "POST", body });
  await post("faults", JSON.stringify({ operation: "PutItem", error: "InternalServerError" }));
  expect((await postOperation(endpoint, "PutItem", buildPutNoteRequest(1))).status).toBe(500);
  expect((await (await fetch(`${endpoint}/_dynascope/report`)).json()).requestCount).toBe(2);
  expect(await (await post("checkpoint")).text()).toContain("no checkpoints");
  await expect((await openForTest({ endpoint })).saveCheckpoint()).rejects.toThrow("no checkpoints");
  expect((await post("..%2Fdelete")).status).toBe(404);
});

test("an error reaches the caller even if its body is not one JSON value", async () => {
  const endpoint = await worker.newSandbox();
  const { error } = await (await openForTest({ endpoint })).attempt("Scan", { TableName: "Missing" });
  expect(error?.name).toBe("ResourceNotFoundException");
  expect((await fetch(endpoint, { method: "PUT" })).status).toBe(404);
});

test("sandboxes are isolated from each other", async () => {
  const first = createHttpClient(await createNotesSandbox());
  const second = createHttpClient(await createNotesSandbox());
  await Promise.all([
    first.call("PutItem", buildPutNoteRequest("first")),
    second.call("PutItem", buildPutNoteRequest("second")),
  ]);
  expect([await scanNoteIds(first), await scanNoteIds(second)]).toEqual([["first"], ["second"]]);
});

test("an id that was never issued gets 404 and stores nothing", async () => {
  const endpoint = await createNotesSandbox();
  const before = await listStoredFiles();
  for (const id of ["x", "a".repeat(34), `${endpoint.slice(-34, -1)}g`]) {
    const listing = createSdkClient(`${worker.url}/sandboxes/${id}`).send(new ListTablesCommand({}));
    await expect(listing).rejects.toMatchObject({
      name: "SandboxNotFoundException",
      $metadata: { httpStatusCode: 404 },
    });
  }
  expect(await listStoredFiles()).toEqual(before);
});

test("an id is not listed, logged, stored or sent as a referrer", async () => {
  const secret = (await createNotesSandbox()).slice(-34, -8);
  expect((await fetch(`${worker.url}/sandboxes`)).status).toBe(405);
  expect((await fetch(worker.url)).headers.get("referrer-policy")).toBe("no-referrer");
  const files = await Promise.all((await listStoredFiles()).map((name) => readFile(join(worker.dataDirectory, name))));
  expect([worker.getLog(), ...(await listStoredFiles()), ...files].some((content) => content.includes(secret))).toBe(
    false,
  );
});

test("CORS allows any origin", async () => {
  const endpoint = await worker.newSandbox();
  const headers = {
    origin: "https://example.com",
    "access-control-request-method": "POST",
    "access-control-request-headers": "authorization,x-amz-target",
  };
  const preflight = await fetch(endpoint, { method: "OPTIONS", headers });
  expect(preflight.headers.get("access-control-allow-headers")).toBe("authorization, x-amz-target");
  expect((await postOperation(endpoint, "ListTables", {}, headers)).headers.get("access-control-allow-origin")).toBe(
    "*",
  );
});

test("a sandbox can be seeded from a sample, and its download seeds an identical sandbox", async () => {
  const first = await worker.newSandbox({}, "?sample=shop");
  const file = await (await fetch(`${first}/download`)).text();
  expect(JSON.parse(file).tables[0].items.length).toBeGreaterThan(0);
  const second = await worker.newSandbox({ body: file });
  expect(await (await fetch(`${second}/download`)).text()).toBe(file);
});

test.each([
  ["?sample=nothing", undefined, /The samples are .*shop/],
  ["", "not a workspace", /cannot be opened/],
  ["", `{"name":${"1".repeat(5 << 20)}}`, /longer than 4 MB/],
  ["", `{"unknown":[${"{},".repeat(1 << 20)}{}]}`, /cannot be opened/],
  ["?sample=shop", '{"tables":[]}', /not from both/],
])("an invalid seed %j is rejected with its cause", async (query, body, cause) => {
  const reply = await worker.postSandbox({ body }, query);
  expect([reply.ok, (await reply.json()).message]).toEqual([false, expect.stringMatching(cause)]);
});

test("a deleted sandbox returns 404", async () => {
  const endpoint = await createNotesSandbox();
  await createHttpClient(endpoint).call("PutItem", buildPutNoteRequest("erase me"));
  expect((await fetch(endpoint, { method: "DELETE" })).status).toBe(204);
  expect((await postOperation(endpoint, "ListTables", {})).status).toBe(404);
  expect((await fetch(`${endpoint}/download`)).status).toBe(404);
});

test("a page can attach to a sandbox, watch its requests and copy its database", async () => {
  const endpoint = await createNotesSandbox();
  const db = await openForTest({ endpoint });
  await db.apply([{ load: "Notes", items: buildNotes(2) }]);
  const feed = watch(endpoint);
  await feed.next();
  const nextPage = feed.next();
  await createHttpClient(endpoint).call("PutItem", buildPutNoteRequest(2));
  expect((await nextPage).value.outcomes).toMatchObject([{ operation: "PutItem", trace: { writeUnits: 1 } }]);
  await feed.return(undefined);
  expect(await scanNoteIds(await db.copy())).toEqual(["0", "1", "2"]);
});

test("the Worker serves the site, and host.json gives the path of the sandboxes", async () => {
  expect(await (await fetch(worker.url)).text()).toContain("Dynascope");
  expect(await (await fetch(`${worker.url}/host.json`)).json()).toEqual({ sandboxes: "/sandboxes" });
});

test("workerd logged no warning or error during the tests above", () => {
  expect(worker.getLog().replace(/^.*applies only to deploys to Cloudflare\n/gm, "")).toBe("");
});
