import { expect, test } from "vitest";
import { parseScript, replaceRootPrompts } from "./index.ts";

const scan = "aws dynamodb scan --table-name Notes";

test("a command after # runs only when its prompt is replaced, and prose and output are still skipped", () => {
  const text = `# Read the table
# export TABLE=Notes
# aws --region eu-west-1 dynamodb scan \\
    --table-name $TABLE
NOTES\ta
# aws dynamodb list-tables`;
  expect(parseScript(`# ${scan}`)).toEqual([]);
  expect(parseScript(replaceRootPrompts(text))).toMatchObject([
    { operation: "Scan", request: { TableName: "Notes" } },
    { operation: "ListTables" },
  ]);
});

test.each([
  "# export TABLE=Notes",
  `#${scan}`,
  `# Next, run ${scan}`,
  `# ${scan}\naws dynamodb list-tables`,
  `# ${scan}\n$ aws dynamodb list-tables`,
  `# ${scan} \\\r\n#   --limit 1`,
])("%j has comments, not prompts", (text) => expect(replaceRootPrompts(text)).toBeUndefined());
