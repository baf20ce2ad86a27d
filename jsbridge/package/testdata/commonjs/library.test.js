// Jest runs this file with no configuration: as CommonJS, in a realm of its own.
const { mkdtempSync, rmSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { gzipSync } = require("node:zlib");
const { DynamoDBClient } = require("@aws-sdk/client-dynamodb");
const { DynamoDBDocument } = require("@aws-sdk/lib-dynamodb");
const { open } = require("dynascope");
require("dynascope/jest");

const importNotes = (db, source = "id,text\na,hello\n") => db.import(source, { name: "Notes.csv", keys: ["id"] });
const countNotes = async (db) => (await db.call("DescribeTable", { TableName: "Notes" })).Table.ItemCount;

afterEach(() => jest.useRealTimers());

test("responses and errors belong to the test's realm", async () => {
  const db = await open();
  await importNotes(db, gzipSync("id,text\na,hello\n"));
  const [{ response }] = await db.run("SELECT * FROM Notes");
  expect(response.Items).toStrictEqual([{ id: { S: "a" }, text: { S: "hello" } }]);
  await expect(db.scan({ TableName: "Missing" })).rejects.toBeInstanceOf(Error);
});

test("the matchers accept the report of any database, without setupDatabase", async () => {
  const db = await open();
  await importNotes(db);
  const { report } = await db.recordRequests(() => db.scan({ TableName: "Notes" }));
  expect(report).toConsumeAtMost({ readUnits: 2 });
  expect(report).not.toAvoidScan();
});

test("binary values of either realm make a round trip through the SDK", async () => {
  const db = await open();
  await importNotes(db);
  const documents = DynamoDBDocument.from(new DynamoDBClient(db.sdkConfig));
  await db.put({ TableName: "Notes", Item: { id: { S: "a" }, bytes: { B: new TextEncoder().encode("\x01") } } });
  await documents.put({ TableName: "Notes", Item: { id: "b", bytes: Uint8Array.of(1) } });
  const { Items } = await documents.scan({ TableName: "Notes" });
  expect(Items.map(({ bytes }) => [...bytes])).toEqual([[1], [1]]);
});

test.each(["workspace", "cloudformation", "terraform"])("an export as %s can be imported", async (format) => {
  const [source, target] = await Promise.all([open(), open()]);
  await importNotes(source);
  const { name, blob } = await source.export({ format });
  await target.import(blob, { name });
  expect(await target.call("ListTables")).toEqual({ TableNames: ["Notes"] });
});

test("a stored database and a snapshot reopen", async () => {
  const storage = mkdtempSync(join(tmpdir(), "dynascope-"));
  const first = await open({ storage });
  await importNotes(first);
  await expect(open({ storage })).rejects.toMatchObject({ name: "StorageBusyError" });
  await first.close();
  const second = await open({ storage });
  expect(await countNotes(await open({ from: await second.snapshot() }))).toBe(1);
  await second.close();
  rmSync(storage, { recursive: true });
});

test("an error from Node.js keeps its message", async () => {
  await expect(open({ storage: __filename })).rejects.toThrow(/^(?!.*Error: ).*EEXIST/);
});

test.each([{}, { legacyFakeTimers: true }])("a long change completes under the fake timers %j", async (config) => {
  jest.useFakeTimers(config);
  const db = await open();
  await importNotes(db);
  async function* generateSlowSteps() {
    // Blocking for longer than a time slice makes `apply` yield to the event loop.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 40);
    yield { load: "Notes", items: [{ id: { S: "b" } }] };
  }
  await db.apply(generateSlowSteps());
  expect(await countNotes(db)).toBe(2);
  expect(jest.getTimerCount()).toBe(0);
});

test("code that loads on demand works after jest.resetModules()", async () => {
  const db = await open();
  await importNotes(db);
  jest.resetModules();
  await db.import("aws dynamodb delete-item --table-name Notes --key '{\"id\":{\"S\":\"a\"}}'", { name: "a.sh" });
  expect(await countNotes(db)).toBe(0);
});

test("a file is imported when another class has replaced the global Blob, as in jsdom", async () => {
  const { Blob } = globalThis;
  globalThis.Blob = class {};
  try {
    const db = await open();
    await importNotes(db, new Blob([gzipSync("id,text\na,hello\n")]));
    expect(await (await db.export({ format: "csv" })).blob.text()).toContain("a,hello");
  } finally {
    globalThis.Blob = Blob;
  }
});

test("an environment without the globals of Node.js gets a clear error", () => {
  const { TextEncoder } = globalThis;
  globalThis.TextEncoder = undefined;
  try {
    jest.isolateModules(() => expect(() => require("dynascope")).toThrow("@jest-environment node"));
  } finally {
    globalThis.TextEncoder = TextEncoder;
  }
});
