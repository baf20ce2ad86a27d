import { expect, test } from "vitest";
import { detectLanguage, isCommandText } from "./language.ts";

const TEXTS_BY_LANGUAGE = {
  javascript: [
    'import { DynamoDBClient } from "@aws-sdk/client-dynamodb";',
    'import AWS from "aws-sdk"',
    "// python: import boto3\nvar params = {\n  TableName: 'Plants'\n};",
    "const { Items }: ScanOutput = await client.send(command)",
    "docClient.get({ TableName: 'Plants' }, (error, data) => {})",
    "export const handler = async (event) => {};",
    "try {\n  await run();\n} catch {}",
    "for (const plant of plants) {\n  console.log(plant);\n}",
    "```js\nconsole.log(1)\n```",
    "delete item.id;\nconsole.log(item);",
  ],
  python: [
    "import boto3",
    "from boto3.dynamodb.conditions import Key",
    "response = table.query(\n    KeyConditionExpression=Key('id').eq(1)\n)",
    "table.put_item(Item={'id': 1})",
    "for item in items:\n    print(item)",
  ],
  java: [
    "import software.amazon.awssdk.services.dynamodb.DynamoDbClient;",
    "DynamoDbClient client = DynamoDbClient.create();",
    'Map<String, AttributeValue> key = new HashMap<>();\nkey.put("id", value);',
    "public class Plants {\n}",
  ],
  go: ["package main\n\nfunc main() {}", "out, err := client.Scan(ctx, &dynamodb.ScanInput{})"],
  undefined: [
    "",
    "aws dynamodb scan --table-name Plants",
    "export TABLE=Plants",
    "NOTE='const a = 1;'",
    "cat > main.js <<EOF\nconst a = require('a');\nEOF",
    "TABLE=Plants\naws dynamodb scan --table-name $TABLE --query 'a.b(c)'",
    "for n in 1 2; do echo $n; done",
    "SELECT * FROM Plants WHERE note = 'import boto3'",
    "UPDATE Plants\nSET leaf.size = 2\nWHERE id = 1",
    'Scan {"TableName": "Plants"}',
    "// const\n{ TableName: 'Plants', Key: { id: 1 } }",
    "using Amazon.DynamoDBv2;\nvar client = new AmazonDynamoDBClient();",
  ],
};

test.each(Object.entries(TEXTS_BY_LANGUAGE).flatMap(([language, texts]) => texts.map((text) => [text, language])))(
  "the language of %j is %s",
  (text, language) => {
    expect(String(detectLanguage(text))).toBe(language);
  },
);

test.each([
  ["TABLE=Orders STAGE='a b' node load.js", true],
  ["TABLE=Orders\nnpx tsx load.ts", true],
  ["# aws dynamodb list-tables", true],
  ["LIMIT=5\nconsole.log(LIMIT)", false],
])("isCommandText(%j) is %s", (text, expected) => expect(isCommandText(text)).toBe(expected));

test("a command in a comment does not hide the language of the code", () => {
  expect(detectLanguage("# aws dynamodb list-tables\nimport boto3")).toBe("python");
});
