import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { getSharedEngine, LocalTransport } from "../client/index.ts";
import { REMOTE_METHODS } from "../contract/index.ts";
import { buildNotesTable, buildPutNoteRequest } from "../testing/notes-table.ts";
import { adaptFetchRequest, MB } from "./body.ts";
import { Endpoint } from "./endpoint.ts";
import { RequestFeed } from "./feed.ts";

async function createEndpoint(config = {}, store?) {
  const database = await LocalTransport.open(await getSharedEngine(), {}, store);
  onTestFinished(() => database.close());
  const endpoint = await Endpoint.open(database, config, { maxChangeBytes: MB });
  async function send(init, path = "/") {
    const request = new Request(`http://localhost${path}`, { duplex: "half", ...init });
    const reply = await endpoint.handle(adaptFetchRequest(request));
    return new Response(reply.body, reply);
  }
  const post = (target, body, type = "application/x-amz-json-1.0") =>
    send({ method: "POST", headers: { "x-amz-target": target, "content-type": type }, body });
  const call = (operation, request) => post(`DynamoDB_20120810.${operation}`, JSON.stringify(request));
  const watch = async (cursor = {}) => (await post("Dynascope_1.Watch", JSON.stringify(cursor))).json();
  return { database, send, post, call, watch };
}

test("replies carry DynamoDB's headers", async () => {
  const { call, post } = await createEndpoint();
  await call("CreateTable", buildNotesTable());
  const putResponse = await call("PutItem", buildPutNoteRequest(1));
  expect(await putResponse.text()).toBe("{}");
  expect(Object.fromEntries(putResponse.headers)).toEqual({
    "content-type": "application/x-amz-json-1.0",
    "x-amz-crc32": "2745614147",
    "x-amzn-requestid": expect.stringMatching(/^[0-9A-Z]{52}$/),
  });
  const malformed = await post("DynamoDB_20120810.ListTables", "{", "Application/JSON; charset=utf-8");
  expect(malformed.status).toBe(400);
  expect(Object.fromEntries(malformed.headers)).toMatchObject({
    "content-type": "application/json",
    "x-amz-crc32": "3948637019",
  });
});

test("a page of an allowed origin can read the error of a write that was not stored", async () => {
  const failToWrite = () => Promise.reject(new Error("The disk failed."));
  const store = { read: () => [], append: failToWrite, replace: failToWrite, close: async () => {} };
  const { send } = await createEndpoint({ allowedOrigins: ["*"] }, store);
  const origin = "http://app.example";
  const headers = { origin, "x-amz-target": "DynamoDB_20120810.CreateTable", "content-type": "application/json" };
  const reply = await send({ method: "POST", headers, body: JSON.stringify(buildNotesTable()) });
  expect([reply.status, (await reply.json()).message]).toEqual([500, "The disk failed."]);
  expect([reply.headers.get("access-control-allow-origin"), reply.headers.has("x-amz-crc32")]).toEqual([origin, false]);
});

test("a body is limited to 16 MB, even without a Content-Length", async () => {
  const { post } = await createEndpoint();
  const createBody = (size) =>
    new Blob(["{", ...Array(15).fill(" ".repeat(MB)), "}".padStart(size - 15 * MB - 1)]).stream();
  expect((await post("DynamoDB_20120810.ListTables", createBody(16 * MB))).status).toBe(200);
  const oversized = await post("DynamoDB_20120810.ListTables", createBody(16 * MB + 1));
  expect([oversized.status, (await oversized.json()).message]).toEqual([413, expect.stringContaining("16 MB")]);
});

test.each(["Ask.begin", "Ask.generate", "Ask.constructor", "Apply", "Other"])(
  "the control target %s is rejected",
  async (target) => {
    const reply = await (await createEndpoint()).post(`Dynascope_1.${target}`, "{}");
    expect((await reply.json()).__type).toMatch(/#UnknownOperationException$/);
  },
);

test("requests are traced only while a page watches", async () => {
  const { database, call, watch } = await createEndpoint();
  const handleSpy = await database.run((handle) => vi.spyOn(handle, "handleHttp"));
  await call("ListTables", {});
  await watch();
  await call("ListTables", {});
  const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 11_000);
  await call("ListTables", {});
  now.mockRestore();
  const calls = handleSpy.mock.calls.filter(([head]) => head.includes("ListTables"));
  expect(calls.map(([, , traced]) => traced)).toEqual([false, true, false]);
});

test("a page attaches to one isolated database, whose requests wait for the page's change", async () => {
  const { send } = await createEndpoint({ isolate: true });
  async function post(accessKeyId, target, body) {
    const headers = { "x-amz-target": target, "content-type": "application/json" };
    const path = `/?accessKeyId=${accessKeyId}&region=us-east-1`;
    return (await send({ method: "POST", headers, body: JSON.stringify(body) }, path)).json();
  }
  const { cursor } = await post("a", "Dynascope_1.Watch", {});
  const createTable = { operation: "CreateTable", request: buildNotesTable() };
  const [failure, ...listings] = await Promise.all([
    post("a", "Dynascope_1.Apply", [createTable, createTable]),
    ...Array.from({ length: 20 }, () => post("a", "DynamoDB_20120810.ListTables", {})),
  ]);
  expect([failure.step, listings.flatMap(({ TableNames }) => TableNames)]).toEqual([1, []]);
  await post("a", "Dynascope_1.Apply", [createTable]);
  expect(await post("a", "DynamoDB_20120810.ListTables", {})).toEqual({ TableNames: ["Notes"] });
  expect(await post("b", "DynamoDB_20120810.ListTables", {})).toEqual({ TableNames: [] });
  expect((await post("a", "Dynascope_1.Watch", cursor)).entries).toHaveLength(21);
  expect((await (await send({}, "/_dynascope/report")).json()).requestCount).toBe(22);
});

test("the feed keeps the latest requests of applications, and counts the rest", async () => {
  const { call, post, watch } = await createEndpoint();
  await call("CreateTable", buildNotesTable());
  const { cursor } = await watch();
  for (let id = 0; id < 130; id++) await call("PutItem", buildPutNoteRequest(id));
  await post("Dynascope_1.Call.ListTables", "{}");
  const page = await watch(cursor);
  expect([page.entries.length, page.missed]).toEqual([100, 30]);
  expect(JSON.parse(page.entries.at(-1).request)).toEqual(buildPutNoteRequest(129));

  for (let id = 0; id < 20; id++) await call("PutItem", buildPutNoteRequest(id, "x".repeat(400_000)));
  const large = await watch(page.cursor);
  expect([large.entries.length, large.missed]).toEqual([10, 10]);
});

test("a poll returns for a route that changes the database, before or during the poll", async () => {
  const { send, watch } = await createEndpoint();
  const { cursor } = await watch();
  await send({ method: "GET" }, "/_dynascope/faults");
  await send({ method: "POST" }, "/_dynascope/checkpoint");
  const page = await watch(cursor);
  expect(page).toMatchObject({ cursor: { changeCount: 1 }, entries: [], missed: 0 });
  const poll = watch(page.cursor);
  await send({ method: "POST" }, "/_dynascope/restore");
  expect((await poll).cursor.changeCount).toBe(2);
});

test("a poll waits for a request, but returns immediately after the idle timeout", async ({ onTestFinished }) => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const feed = new RequestFeed(10_000);
  const { cursor } = await feed.read({});
  const startTime = Date.now();
  const [page] = await Promise.all([feed.read(cursor), vi.runAllTimersAsync()]);
  expect([page.quiet, Date.now() - startTime]).toEqual([false, 20_000]);
  expect((await feed.read(cursor)).quiet).toBe(true);
});

test("no control request stops the engine or leaves an atomic change open", {
  timeout: 300_000,
}, async () => {
  const { call, post } = await createEndpoint();
  await call("CreateTable", buildNotesTable());
  const members = `table index partition from collections items name text ms count clock lagMs hold limits partitionBytes
    initialPartitions operation request load remove rebuild definition generate seed itemBytes document feed next`;
  const scalars = fc.constantFrom("Notes", "P1", "PutItem", "Load", "manual", "", 0, 1, -1, 0.5, 1e300, null, true);
  const key = fc.constantFrom(...members.split(/\s+/));
  const object = fc.dictionary(key, fc.anything({ key, values: [scalars], maxDepth: 2 }), { maxKeys: 6 });
  const targets = ["Apply", "Watch", "Version", "Trace.Scan", ...Array.from(REMOTE_METHODS, (name) => `Ask.${name}`)];
  const json = fc
    .oneof(object, fc.array(fc.oneof(object, scalars), { maxLength: 3 }), scalars)
    .map((value) => JSON.stringify(value));

  const property = fc.asyncProperty(
    fc.constantFrom(...targets),
    fc.oneof(json, json, fc.string()),
    async (target, body) => {
      expect([200, 400]).toContain((await post(`Dynascope_1.${target}`, body)).status);
      expect((await post("Dynascope_1.Apply", "[]")).status).toBe(200);
    },
  );
  await fc.assert(property, { seed: 3, numRuns: Number(process.env.FUZZ_RUNS ?? 1000), endOnFailure: true });
});
