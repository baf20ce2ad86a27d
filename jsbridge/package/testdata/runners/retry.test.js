const { addNote, listNoteIds } = require("./notes.js");

let attemptCount = 0;

runner.testWithRetry("a retry starts from the seed data", async () => {
  attemptCount++;
  expect(await listNoteIds()).toEqual(["seed"]);
  await addNote("test");
  expect(attemptCount).toBe(2);
});
