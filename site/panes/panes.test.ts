import { describe, expect, test } from "vitest";
import { formatHashRange } from "./common/partition-maps.ts";
import { renderPartitionSvg } from "./partitions/svg.tsx";
import { openWithSamples, renderExample, renderScript } from "./testing/render.ts";

const buildOrderKey = (user, date) => ({ UserId: { S: user }, Date: { S: date } });
const formatRequest = (operation, body) => `${operation} ${JSON.stringify(body)}`;
const buildCreateTableCommand = (name) =>
  `aws dynamodb create-table --table-name ${name} --billing-mode PAY_PER_REQUEST \\
    --attribute-definitions AttributeName=pk,AttributeType=S AttributeName=sk,AttributeType=N \\
    --key-schema AttributeName=pk,KeyType=HASH AttributeName=sk,KeyType=RANGE`;

test.each([
  ["Throttling", "DELETE FROM Orders WHERE UserId = 'U001' AND \"Date\" = '2025-01-10'", "consumed nothing"],
  ["ErrorAfterWrite", "DELETE FROM Orders WHERE UserId = 'U001' AND \"Date\" = '2025-01-10'", "its full capacity"],
  ["ShortPage", "aws dynamodb scan --table-name Orders", "Only the processed part"],
])("each pane says that %s was injected", async (error, script, capacityNote) => {
  const db = await openWithSamples(["staff", "shop"]);
  await db.injectFault({ error });
  const { results, partitions, capacity, viewModel } = await renderScript(db, script);
  for (const pane of [results, partitions, capacity]) expect(pane).toContain(`Injected fault: ${error}.`);
  expect(capacity).toContain(capacityNote);
  expect(viewModel.tables.map(({ layout }) => layout.table.name)).toEqual(["Orders"]);
});

describe("reads", () => {
  test("a filtered Scan is rounded partition by partition, and marks the items that it filtered out", async () => {
    const { results, partitions, capacity, marks, html } = await renderExample("shop", "scanForUser");
    expect(results).toContain("2 items · last page");
    expect(partitions).toContain("this request read 4 of 4 · modelled");
    expect(capacity).toContain("10 items read, 2 returned.");
    expect(capacity).toContain("4 KB blocks by partition: (1+1+2+1) × 0.5 = 2.5");
    expect(marks.filter((mark) => mark.endsWith("filtered"))).toHaveLength(8);
    expect(marks.filter((mark) => mark.endsWith("returned"))).toEqual([
      "P3 Orders U001/2025-01-10 returned",
      "P3 Orders U001/2025-03-05 returned",
    ]);
    expect(html).not.toContain("style=");
  });

  test("a descending LSI Query with a limit marks one entry", async () => {
    const { results, marks } = await renderExample("shop", "largestOrder");
    expect(results).toMatch(/1 item · more pages.*UserId PK S Amount SK N Date S/);
    expect(marks).toEqual(["P3 ByAmount U001/800 returned"]);
  });

  test("an LSI fetch is charged item by item, and counts each item once", async () => {
    const { capacity, marks } = await renderExample("forum", "latestWithFetch");
    expect(capacity).toContain("2.5 RCU 4 items read, 4 returned.");
    expect(capacity).toContain("fetched for attributes that the LSI lacks 2 4 KB blocks by item: 4 × 0.5 = 2");
    expect(marks.filter((mark) => /Threads Baking.* fetched/.test(mark))).toHaveLength(4);
  });

  test("a batch over two tables names each row's table and renders both", async () => {
    const RequestItems = {
      Orders: { Keys: [buildOrderKey("U002", "2025-02-14"), buildOrderKey("U002", "none")] },
      Staff: { Keys: [{ StaffId: { S: "E1500" } }] },
    };
    const { results, capacity, marks } = await renderScript(
      await openWithSamples(["shop", "staff"]),
      formatRequest("BatchGetItem", { RequestItems }),
    );
    expect(results).toMatch(/2 items.* Orders U002 2025-02-14 .* Staff E1500/);
    expect(capacity).toContain("1.5 RCU");
    expect(marks).toEqual(["P1 Orders U002/2025-02-14 returned", expect.stringContaining("Staff /E1500 returned")]);
  });

  test.each([
    ["SELECT * FROM Orders WHERE UserId = 'U001' AND \"Date\" = '2025-01-10'", "ran as a key lookup"],
    ["SELECT * FROM Orders WHERE UserId = 'U001'", "ran as a Query"],
    ["SELECT * FROM Orders WHERE Amount > 500", "ran as a full Scan"],
  ])("%s %s", async (statement, method) => {
    expect((await renderScript(await openWithSamples(["shop"]), statement)).results).toContain(method);
  });
});

describe("writes", () => {
  test("a changed index key is a removal and an addition, each with its cost", async () => {
    const { capacity, marks } = await renderExample("shop", "changeAmount");
    expect(capacity).toMatch(
      /8 WCU Orders .* 2 .* ByAmount index key changed: a delete and a put 4 .* ByDate a projected/,
    );
    expect(marks).toEqual([
      "P3 Orders U001/2025-03-05 changed",
      "P3 ByAmount U001/300 removed",
      "P3 ByAmount U001/400 added",
      "G3 ByDate 2025-03-05/U001 changed",
    ]);
  });

  test("an index that a write did not change shows why it consumed no capacity", async () => {
    expect((await renderExample("scores", "countPlay")).capacity).toContain(
      "Leaderboard nothing that it projects changed 0",
    );
  });

  test("a deleted item is still shown, in a collection that is now empty", async () => {
    const Key = buildOrderKey("U002", "2025-04-22");
    const { marks } = await renderScript(
      await openWithSamples(["shop"]),
      formatRequest("DeleteItem", { TableName: "Orders", Key }),
    );
    expect(marks).toContain("G2 ByDate 2025-04-22/U002 removed");
  });

  test("a transaction doubles the cost in tables but not in indexes", async () => {
    const TransactItems = [
      { Put: { TableName: "Orders", Item: buildOrderKey("U009", "2025-07-01") } },
      { Delete: { TableName: "Music", Key: { Artist: { S: "DJ Throttle" }, Song: { S: "Peak" } } } },
    ];
    const { results, capacity } = await renderScript(
      await openWithSamples(["shop", "music"]),
      formatRequest("TransactWriteItems", { TransactItems }),
    );
    expect(results).toMatch(/2 writes.*U009 · 2025-07-01 created.*DJ Throttle · Peak deleted/);
    expect(capacity).toMatch(/transactional 6 WCU Orders new item 2 .*× 2 = 2.*ByDate entry added 1/);
  });
});

describe("failures", () => {
  test("a failed condition shows DynamoDB's message and the capacity that it consumed", async () => {
    const { results, capacity } = await renderExample("forum", "duplicateThread");
    expect(results).toContain("ConditionalCheckFailedException The conditional request failed");
    expect(capacity).toContain("1 WCU The request failed, and still consumed this.");
  });

  test("an earlier command's failure remains visible", async () => {
    const script = "aws dynamodb scan --table-name Missing\naws dynamodb scan --table-name Orders";
    expect((await renderScript(await openWithSamples(["shop"]), script)).results).toContain(
      "Command 1 failed. ResourceNotFoundException",
    );
  });
});

describe("sizes", () => {
  test("a new table is described, and its partitions are shown as empty", async () => {
    const { results, partitions, capacity } = await renderScript(
      await openWithSamples([]),
      buildCreateTableCommand("Fresh"),
    );
    expect(results).toContain("Fresh pk (S) sk (N)");
    expect(partitions.match(/empty/g)).toHaveLength(4);
    expect(capacity).toContain("consumes no read or write capacity");
  });

  test("with 1,000 partitions the HTML stays small, and shows the item that the request read", async () => {
    const db = await openWithSamples([], { limits: { initialPartitions: 1000 } });
    await db.run(buildCreateTableCommand("Big"));
    const items = Array.from({ length: 6000 }, (_, index) => ({
      pk: { S: `k${index % 2}` },
      sk: { N: String(index) },
    }));
    await db.apply([{ load: "Big", items }]);
    const ExpressionAttributeValues = { ":k": { S: "k1" }, ":n": { N: "4001" } };
    const query = { TableName: "Big", KeyConditionExpression: "pk = :k AND sk = :n", ExpressionAttributeValues };
    const { partitions, marks, html } = await renderScript(db, formatRequest("Query", query));
    expect(partitions).toContain("read 1 of 1,000");
    expect(partitions).toContain("3,000 items");
    expect(marks).toEqual([expect.stringContaining("k1/4001 returned")]);
    expect(html.length).toBeLessThan(40_000);
  });
});

test.each([
  ["", "g", "00–FF"],
  ["40".padEnd(32, "0"), "80".padEnd(32, "0"), "40–7F"],
  ["4010".padEnd(32, "0"), "4030".padEnd(32, "0"), "401–402"],
  [`${"ab".repeat(16)}01`, `${"ab".repeat(16)}02`, "ABAB"],
])("the range from %j to %j is formatted as %s", (from, to, label) => {
  expect(formatHashRange({ from, to })).toBe(label);
});

test("markup in keys, names and values is escaped in the HTML and the SVG", async () => {
  const db = await openWithSamples(["shop"]);
  const markupText = '"><img src=x onerror=alert(1)>\u0001';
  await db.put({ TableName: "Orders", Item: { ...buildOrderKey("<i>", "<u>"), [markupText]: { S: markupText } } });
  await db.put({ TableName: "Orders", Item: buildOrderKey("\u0001", markupText) });
  const { html, viewModel } = await renderScript(db, "aws dynamodb scan --table-name Orders");
  const { svg } = renderPartitionSvg(viewModel);
  for (const markup of [html, svg]) {
    expect(markup).not.toMatch(/<img|<u>/);
    expect(markup).toContain("&lt;u>");
  }
  expect(svg).not.toContain("\u0001");
});

test("a throttled GSI write is explained as back-pressure, and a throttled table write is not", async () => {
  const db = await openWithSamples([], { throttle: true });
  const ProvisionedThroughput = { ReadCapacityUnits: 1, WriteCapacityUnits: 1 };
  const buildKeySchema = (AttributeName) => [{ AttributeName, KeyType: "HASH" }];
  const index = { IndexName: "ByTeam", KeySchema: buildKeySchema("team"), Projection: { ProjectionType: "ALL" } };
  await db.attempt("CreateTable", {
    TableName: "Small",
    KeySchema: buildKeySchema("pk"),
    AttributeDefinitions: ["pk", "team"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
    GlobalSecondaryIndexes: [{ ...index, ProvisionedThroughput }],
    ProvisionedThroughput,
  });
  const formatPut = (pk, attributes) =>
    formatRequest("PutItem", {
      TableName: "Small",
      Item: { pk: { S: pk }, v: { S: "x".repeat(120_000) }, ...attributes },
    });

  // Changing the index key costs the GSI twice what it costs the table, so the GSI's bucket is exhausted first.
  const indexPuts = ["a", "b", "c"].map((S) => formatPut("indexed", { team: { S } }));
  const indexThrottle = await renderScript(db, indexPuts.join("\n"));
  expect(indexThrottle.capacity).toMatch(/holds back writes to its table.*IndexWriteProvisionedThroughputExceeded/);

  const tableThrottle = await renderScript(db, [formatPut("first"), formatPut("second")].join("\n"));
  expect(tableThrottle.capacity).toContain("TableWriteProvisionedThroughputExceeded");
  expect(tableThrottle.capacity).not.toContain("holds back writes");
});

test("an item and its index entries share one ID, by which they are highlighted together", async () => {
  const { html } = await renderExample("shop", "largestOrder");
  const itemIds = [...html.matchAll(/data-item="([^"]*)"/g)].map(([, itemId]) => itemId);
  // The order is in the table, the LSI and the GSI.
  expect(itemIds.filter((itemId) => /U001.*2025-03-05/.test(itemId))).toHaveLength(3);
});

test("a restore shows the table that it created", async () => {
  const db = await openWithSamples(["shop"]);
  const { BackupDetails } = await db.call("CreateBackup", { TableName: "Orders", BackupName: "first" });
  const { results, partitions } = await renderScript(
    db,
    `aws dynamodb restore-table-from-backup --target-table-name Restored --backup-arn ${BackupDetails.BackupArn}`,
  );
  expect(results).toContain("Restored UserId (S) Date (S)");
  expect(partitions).toContain("Restored placed by hash(UserId)");
});
