const { addNote } = require("./notes.js");

test.concurrent("a concurrent test", async () => {
  await expect(addNote("test")).rejects.toThrow('"a concurrent test" is concurrent');
  await expect(runner.db.call("ListTables")).rejects.toThrow('"a concurrent test" is concurrent');
});
