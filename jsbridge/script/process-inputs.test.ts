import { expect, test } from "vitest";
import { findArgumentNames, findVariableNames } from "./index.ts";

test.each([
  ["const year = Number(process.argv[4]), input = { TableName: process.argv[2] };", ["TableName", "", "year"]],
  ['const [table, limit = "5", ...ids] = process.argv.slice(2);', ["table", "limit", "ids"]],
  ['import { argv } from "node:process"; const [, , id] = argv; print(argv[2]);', ["id"]],
  ["print(process.argv.at(-1));", []],
  ["if (process.argv[1] === fileURLToPath(import.meta.url)) main();", undefined],
  ['// process.argv[2]\nprint("process.argv[2]");', undefined],
])("%j reads the arguments %j", (source, expected) => expect(findArgumentNames(source)).toEqual(expected));

test("the environment variables of a script are those that it reads", () => {
  const source = `const { TABLE, STAGE: stage = "dev" } = process.env;
    process.env.WRITTEN = "1"; // process.env.COMMENTED
    if (process.env.DEBUG === "1") print(process.env["LIMIT"], process.env.TABLE);`;
  expect(findVariableNames(source)).toEqual(["TABLE", "STAGE", "DEBUG", "LIMIT"]);
});
