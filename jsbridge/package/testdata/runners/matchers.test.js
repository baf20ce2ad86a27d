const { addNote, getNote, listNoteIds } = require("./notes.js");

const { db } = runner;
const recordReport = async (work) => (await db.recordRequests(work)).report;
const getSeedNote = () => getNote("seed");

test("a limit is inclusive", async () => {
  await expect(getSeedNote).toConsumeAtMost({ readUnits: 0.5, writeUnits: 0, requestCount: 1 });
  await expect(() => addNote("test")).not.toConsumeAtMost({ writeUnits: 0.5 });
  await expect(() => {}).toConsumeAtMost({ requestCount: 0 });
});

test("a PartiQL statement without a key is a Scan", async () => {
  await expect(() => db.run("SELECT * FROM Notes")).not.toAvoidScan();
  await expect(() => db.run("SELECT * FROM Notes WHERE id = 'seed'")).toAvoidScan();
});

test("a report fails at once, and the message names the request", async () => {
  const report = await recordReport(listNoteIds);
  expect(() => expect(report).toAvoidScan()).toThrow(/Expected no Scan[^]*Scan.*Notes/);
  expect(() => expect(report).toConsumeAtMost({ readUnits: 1 })).toThrow(/at most 1 read unit[^]*Scan.*Notes/);
  expect(() => expect(report).not.toConsumeAtMost({ readUnits: 9 })).toThrow("more than 9 read units");
});

test.each([
  ["a promise", Promise.resolve(), "expect(() => work())"],
  ["the whole result", { result: 1, report: {} }, "the member `report`"],
  ["a response", { Items: [] }, "another object"],
  ["undefined", undefined, "undefined"],
  ["part of a report", { requestCount: 1 }, "report"],
])("%s is rejected, even with .not", (_, received, message) => {
  expect(() => expect(received).toAvoidScan()).toThrow(message);
  expect(() => expect(received).not.toConsumeAtMost({ readUnits: 1 })).toThrow(message);
});

test.each([[undefined], [5], [{}], [{ rcu: 1 }], [{ readUnits: "1" }], [{ readUnits: Number.NaN }], [{ readUnits: -1 }]])(
  "the limits %o are rejected, even with .not",
  async (limits) => {
    const report = await recordReport(getSeedNote);
    expect(() => expect(report).toConsumeAtMost(limits)).toThrow("limit");
    expect(() => expect(report).not.toConsumeAtMost(limits)).toThrow("limit");
  },
);

test("a function that sends no request is rejected", async () => {
  await expect(async () => expect(() => {}).toAvoidScan()).rejects.toThrow("No request reached");
});

test("the function's own error is passed on", async () => {
  const assertion = async () => expect(() => db.scan({ TableName: "Missing" })).not.toAvoidScan();
  await expect(assertion).rejects.toMatchObject({ name: "ResourceNotFoundException" });
});
