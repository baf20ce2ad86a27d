import { expect, test } from "vitest";
import { highlight } from "./tokens.ts";

const markTokens = (script) =>
  highlight(script).reduce((all, { text, kind }) => all + (kind ? `${kind}«${text}»` : text), "");

test.each([
  [
    '$ aws dynamodb scan --table-name $T \\\n --limit=5 --filter-expression "#a = :b" # why',
    "comment«$» aws dynamodb keyword«scan» flag«--table-name» placeholder«$T» comment«\\»\n flag«--limit=»number«5» " +
      'flag«--filter-expression» string«"»placeholder«#a»string« = »placeholder«:b»string«"» comment«# why»',
  ],
  [
    `select * FROM "T" WHERE a = 'or' -- b`,
    `keyword«select» * keyword«FROM» name«"T"» keyword«WHERE» a = string«'or'» comment«-- b»`,
  ],
  ['Scan {"Limit": 5, "TableName": "T', 'keyword«Scan »{name«"Limit"»: number«5», name«"TableName"»: string«"T»'],
])("%s", (script, expected) => {
  expect(markTokens(script)).toBe(expected);
});
