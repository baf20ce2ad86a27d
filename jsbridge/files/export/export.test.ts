import { expect, test } from "vitest";
import { readDesign } from "../../design/document.ts";
import { openForTest } from "../../testing/temporary-resources.ts";
import { formatPlainItem } from "../../values/plain-json.ts";
import { defineSimpleTable, importFixture } from "../import/testing/database.ts";
import { loadWorkspace, readWorkspace } from "../workspace/database.ts";
import { parseWorkspace, printWorkspace } from "../workspace/file.ts";
import { library } from "../workspace/testing/library.ts";
import { DESIGN_FORMATS } from "./formats.ts";

const exportText = async (db, options) => (await db.export(options)).blob.text();

async function openWithTable(definition, ...items) {
  const db = await openForTest();
  await db.apply([
    { operation: "CreateTable", request: definition },
    { load: definition.TableName, items },
  ]);
  return db;
}

test("CSV export escapes formulas for every delimiter", async () => {
  const item = { id: { S: "=1+1" }, "@x": { S: "a;=2" }, n: { N: "-5" }, none: { S: "" }, tags: { SS: ["a"] } };
  const { name, blob } = await (await openWithTable(defineSimpleTable("Things", "id"), item)).export({ format: "csv" });
  expect(name).toBe("Things.csv");
  expect(Buffer.from(await blob.arrayBuffer()).toString()).toBe(
    `\ufeffid (S),'@x (S),n (N),none (ANY),tags (SS)\r\n'=1+1,"a;=2",-5,"{""S"":""""}","[""a""]"\r\n`,
  );
});

test("plain JSON export keeps digits and reports that sets lose their type", async () => {
  const item = { id: { S: "a" }, big: { N: "12345678901234567890.5" }, set: { NS: ["1"] } };
  const { blob, skipped } = await (await openWithTable(defineSimpleTable("Things", "id"), item)).export({
    format: "json",
  });
  expect(await blob.text()).toBe('[\n  {"id":"a","big":12345678901234567890.5,"set":[1]}\n]\n');
  expect(skipped).toMatchObject([{ code: "typesNotExported" }]);
  expect(formatPlainItem({ l: { L: [{ M: { a: { NULL: true } } }] } }, "  ")).toBe(
    JSON.stringify({ l: [{ a: null }] }, null, 2),
  );
});

test("names are escaped in each template format", async () => {
  const db = await openWithTable(defineSimpleTable("9-lives", `\${file("x")}`, "N"));
  expect(await exportText(db, { format: "terraform" })).toContain(`resource "aws_dynamodb_table" "table_9_lives" {
  name         = "9-lives"
  hash_key     = "$\${file(\\"x\\")}"`);
  expect(await exportText(db, { format: "cloudformation" })).toContain('AttributeType: "N"');
  expect(await exportText(db, { format: "cdk" })).toContain(
    `partitionKey: { name: "\${file(\\"x\\")}", type: dynamodb.AttributeType.NUMBER },`,
  );
  const separator = await openWithTable(defineSimpleTable("Things", "a\u2028b"));
  expect(await exportText(separator, { format: "cloudformation" })).toContain('AttributeName: "a\\u2028b"');
  const secret = await openWithTable(defineSimpleTable("Things", "{{resolve:ssm:secret}}"));
  for (const format of ["cloudformation", "cdk"]) await expect(secret.export({ format })).rejects.toThrow("{{resolve:");
});

test("a Workbench model keeps capacity, indexes and entities, and reports what it omits", async () => {
  const [first, second] = [await openForTest(), await openForTest()];
  await importFixture(first, "bikes.workbench.json");
  await second.import((await first.export({ format: "workbench" })).blob);
  expect(await readWorkspace(second, { name: "" })).toEqual(await readWorkspace(first, { name: "" }));
  expect((await readDesign(second)).entities).toHaveLength(2);
  await importFixture(first, "described.json");
  const { skipped } = await first.export({ format: "workbench", table: "Repairs" });
  expect(skipped.map(({ message }) => message)).toEqual([
    "Repairs: this format cannot describe the index ByPlace.",
    "Repairs: this format cannot represent OnDemandThroughput.",
  ]);
});

test("a workspace file is the same whether streamed or printed, and has the settings", async () => {
  const db = await openForTest();
  await loadWorkspace(db, library);
  const label = { name: library.name, request: library.request };
  const { name, blob } = await db.export({ format: "workspace", ...label });
  expect(name).toBe("図書館-b-loans-b-.dynascope.json");
  expect(await blob.text()).toBe(printWorkspace(await readWorkspace(db, label)));
  expect(parseWorkspace(await blob.text())).toMatchObject(library);
});

test("export reads every page without throttling or lag, and can be aborted", async () => {
  const ProvisionedThroughput = { ReadCapacityUnits: 1, WriteCapacityUnits: 1 };
  const items = Array.from({ length: 30 }, (_, n) => ({ id: { S: `${n}` }, text: { S: "x".repeat(100_000) } }));
  const db = await openWithTable(
    { ...defineSimpleTable("Slow", "id"), BillingMode: "PROVISIONED", ProvisionedThroughput },
    ...items,
  );
  await db.ask("configure", { lagMs: 60_000, hold: true });
  await db.put({ TableName: "Slow", Item: { id: { S: "late" } } });
  await db.ask("configure", { throttle: true });
  const progress = [];
  const lines = await exportText(db, { format: "dynamodb-json", onProgress: (step) => progress.push(step) });
  expect(lines.trim().split("\n")).toHaveLength(31);
  expect(progress.at(-1)).toEqual({ done: 31, total: 31 });
  const cancel = new AbortController();
  await expect(db.export({ format: "csv", signal: cancel.signal, onProgress: () => cancel.abort() })).rejects.toThrow(
    "abort",
  );
});

test("a review covers the design's patterns", async () => {
  const db = await openForTest();
  await loadWorkspace(db, library);
  expect(await exportText(db, { format: "review" })).toContain("Loans of a member");
});

test("a data format requires exactly one table", async () => {
  const db = await openWithTable(defineSimpleTable("One", "id"));
  await db.createTable(defineSimpleTable("Two", "id"));
  await expect(db.export({ format: "csv" })).rejects.toThrow("The option table must be one of: One Two.");
  expect(await exportText(db, { format: "json", table: "Two" })).toBe("[\n]\n");
});

test.each([
  [
    undefined,
    "SSESpecification:\n        SSEEnabled: true\n        SSEType: KMS\n",
    "server_side_encryption {\n    enabled = true\n  }",
    "encryption: dynamodb.TableEncryption.AWS_MANAGED,",
  ],
  [
    "alias/orders",
    'KMSMasterKeyId: "alias/orders"',
    'data "aws_kms_key" "things" {\n  key_id = "alias/orders"\n}',
    'this.formatArn({ service: "kms", resource: "alias", resourceName: "orders" })',
  ],
  [
    "1234abcd",
    "KMSMasterKeyId: 1234abcd",
    "kms_key_arn = data.aws_kms_key.things.arn",
    'this.formatArn({ service: "kms", resource: "key", resourceName: "1234abcd" })',
  ],
  [
    "arn:aws:kms:eu-west-1:111122223333:key/1234abcd",
    'KMSMasterKeyId: "arn:aws:kms:eu-west-1:111122223333:key/1234abcd"',
    'kms_key_arn = "arn:aws:kms:eu-west-1:111122223333:key/1234abcd"',
    'fromKeyArn(this, "Things-key", "arn:aws:kms:eu-west-1:111122223333:key/1234abcd")',
  ],
])("encryption with the key %s is exported or reported", async (KMSMasterKeyId, cloudformation, terraform, cdk) => {
  const SSESpecification = { Enabled: true, SSEType: "KMS", KMSMasterKeyId };
  const db = await openWithTable({ ...defineSimpleTable("Things", "id"), SSESpecification });
  for (const [format, expected] of Object.entries({ cloudformation, terraform, cdk, commands: "KMS" })) {
    const text = await exportText(db, { format });
    expect(text).toContain(expected);
    expect(text).not.toContain("000000000000");
  }
  expect((await db.export({ format: "workbench" })).skipped).toMatchObject([{ args: ["Things", "SSESpecification"] }]);
});

test("Terraform omits and reports warm throughput below the provider's minimum", async () => {
  const db = await openWithTable({
    ...defineSimpleTable("Things", "id"),
    BillingMode: "PROVISIONED",
    ProvisionedThroughput: { ReadCapacityUnits: 5, WriteCapacityUnits: 5 },
    WarmThroughput: { ReadUnitsPerSecond: 100, WriteUnitsPerSecond: 4000 },
  });
  const { blob, skipped } = await db.export({ format: "terraform" });
  expect(await blob.text()).toContain("warm_throughput {\n    write_units_per_second = 4000\n  }");
  expect(skipped).toMatchObject([{ args: ["Things", "WarmThroughput.ReadUnitsPerSecond"] }]);
});

test("a template reports the warm throughput of earlier capacity instead of requesting pre-warming", async () => {
  const db = await openWithTable(defineSimpleTable("Things", "id"));
  const ProvisionedThroughput = { ReadCapacityUnits: 5, WriteCapacityUnits: 5 };
  await db.call("UpdateTable", { TableName: "Things", BillingMode: "PROVISIONED", ProvisionedThroughput });
  for (const format of DESIGN_FORMATS) {
    const { blob, skipped } = await db.export({ format });
    expect(await blob.text()).not.toMatch(/warm/i);
    expect(skipped).toMatchObject([{ code: "warmThroughputNotExported" }]);
  }
});

test("no CDK construct has the ID Default", async () => {
  const db = await openWithTable(defineSimpleTable("Default", "id"));
  expect(await exportText(db, { format: "cdk" })).toContain('new dynamodb.Table(this, "Default2", {');
});
