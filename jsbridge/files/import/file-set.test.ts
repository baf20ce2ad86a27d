import { expect, test } from "vitest";
import { advanceQueue, createFileSet, getSiblingFiles } from "./file-set.ts";

const createSet = (contents) =>
  createFileSet(Object.entries(contents).map(([path, text]) => ({ path, file: new File([text], path) })));
const getQueuedPaths = ({ queue }) => queue.map(({ path }) => path);

test("a directory queues its scripts, then its definitions, then its data, and nothing else", async () => {
  const files = await createSet({
    "app/items.csv": "id\n1",
    "app/hive.json": "{}",
    "app/table.json": '{"KeySchema":[]}',
    "app/seed.sh": "aws dynamodb put-item --item file://hive.json",
    "app/variables.tf": 'variable "key" {}',
    "app/package.json": "{}",
    "app/node_modules/a/data.json": "[]",
    "app/logo.png": "",
  });
  expect(getQueuedPaths(files)).toEqual(["app/seed.sh", "app/table.json", "app/items.csv", "app/hive.json"]);
  expect(getSiblingFiles(files)).toHaveProperty(["app/variables.tf"]);
  expect(getSiblingFiles(files)).not.toHaveProperty(["app/seed.sh"]);
  expect(getQueuedPaths(advanceQueue(files, ["app/hive.json"]))).toEqual(["app/table.json", "app/items.csv"]);
});

test("a file that was chosen by itself is always queued", async () => {
  expect(getQueuedPaths(await createSet({ "notes.xlsx": "", "a.csv": "" }))).toEqual(["a.csv", "notes.xlsx"]);
});

test("a directory's UTF-16 script is queued, and its other possible data files are listed", async () => {
  const files = await createSet({
    "app/seed.ps1": Buffer.from("\ufeffaws dynamodb put-item --item file://hive.json", "utf16le"),
    "app/cities.txt": "id\tcity",
    "app/stock.xlsx": "",
    "app/index.js": "",
  });
  expect(getQueuedPaths(files)).toEqual(["app/seed.ps1"]);
  expect(files.omittedPaths).toEqual(["app/cities.txt", "app/stock.xlsx"]);
});
