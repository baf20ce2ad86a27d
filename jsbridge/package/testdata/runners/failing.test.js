// Every test here must fail, with the message in its name.
const { listNoteIds } = require("./notes.js");

test("The test ended before toConsumeAtMost() or toAvoidScan() did", () => {
  expect(() => new Promise(() => {})).toAvoidScan();
});

test("Expected no Scan", async () => {
  await expect(listNoteIds).toAvoidScan();
});
