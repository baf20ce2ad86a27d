const { addNote, client, listNoteIds } = require("./notes.js");

const { db, setupDatabase, mocks } = runner;
const expectNoteIds = async (...ids) => expect(await listNoteIds()).toEqual(["file", "seed", ...ids].sort());

beforeAll(() => addNote("file"));
afterAll(() => expectNoteIds());

describe("a test's changes", () => {
  test.each([1, 2])("are discarded, %i", async () => {
    await expectNoteIds();
    expect((await db.ask("status", {})).throttle).toBe(false);
    await addNote("test");
    await db.ask("configure", { throttle: true });
    await db.injectFault({ error: "InternalServerError", count: Number.POSITIVE_INFINITY });
    await expect(listNoteIds()).rejects.toMatchObject({ name: "InternalServerError" });
  });

  test("can be discarded early with restoreCheckpoint", async () => {
    await addNote("test");
    await db.restoreCheckpoint();
    await expectNoteIds();
  });
});

describe("an outer block", () => {
  beforeAll(() => addNote("outer"));
  afterAll(() => addNote("afterAll"));

  describe("an inner block", () => {
    beforeAll(() => addNote("inner"));
    test("sees every enclosing beforeAll", () => expectNoteIds("outer", "inner"));
  });

  test("does not see the inner block's data", () => expectNoteIds("outer"));
});

describe("beforeEach and afterEach", () => {
  beforeEach(async () => {
    await expectNoteIds();
    await addNote("beforeEach");
  });
  afterEach(async () => {
    await expectNoteIds("beforeEach", "test");
    await addNote("afterEach");
  });
  test.each([1, 2])("share the test's database, %i", async () => {
    await addNote("test");
  });
});

describe("a block that calls setupDatabase", () => {
  setupDatabase({ clock: "manual", startTime: 1000 });

  test("has its own database", async () => {
    expect(await db.call("ListTables")).toEqual({ TableNames: [] });
    await expect(listNoteIds()).rejects.toMatchObject({ name: "ResourceNotFoundException" });
    expect((await db.ask("status", {})).now).toBe(1000);
  });
});

describe("fake timers", () => {
  beforeAll(() => {
    mocks.useFakeTimers();
  });
  afterAll(() => {
    mocks.useRealTimers();
  });
  test("do not block requests", () => expectNoteIds());
});

test("the application has dummy credentials", async () => {
  expect(await client.config.credentials()).toMatchObject({ accessKeyId: "dynascope" });
});

test("the database cannot be closed", async () => {
  await expect(db.close()).rejects.toThrow("Do not call close()");
  await expectNoteIds();
});

describe("setupDatabase", () => {
  const errors = [{ seed: "data.csv" }, { seedFile: [] }, { storage: "data" }].map((options) => {
    try {
      return setupDatabase(options);
    } catch (error) {
      return error.message;
    }
  });

  test("rejects invalid options", () => {
    const messages = ["use seedFiles", "Unknown option seedFile", "no option storage"];
    expect(errors).toEqual(messages.map((message) => expect.stringContaining(message)));
  });
});
