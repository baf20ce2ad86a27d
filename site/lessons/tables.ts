/** The tables that the lessons use. */
import type { CreateTableRequest, Item, KeyType } from "../../jsbridge/contract/index.ts";
import type { WorkspaceTable } from "../../jsbridge/files/index.ts";
import { buildAttributeDefinitions, buildIndexDefinition, buildKeySchema } from "../../jsbridge/samples/index.ts";

type Row = Record<string, string | number>;

export function convertRowToItem(row: Row): Item {
  const members = Object.entries(row).map(([name, value]) => [
    name,
    typeof value === "number" ? { N: String(value) } : { S: value },
  ]);
  return Object.fromEntries(members);
}

/** Builds a table that is on-demand unless `overrides` says otherwise. Key types are inferred from the first row. */
function buildTable(name: string, key: [string, string?], rows: Row[], overrides: Partial<CreateTableRequest> = {}) {
  const KeySchema = buildKeySchema(...key);
  const indexes = [...(overrides.LocalSecondaryIndexes ?? []), ...(overrides.GlobalSecondaryIndexes ?? [])];
  const types = [...KeySchema, ...indexes.flatMap((secondaryIndex) => secondaryIndex.KeySchema)].map(
    ({ AttributeName }): [string, KeyType] => [AttributeName, typeof rows[0]?.[AttributeName] === "number" ? "N" : "S"],
  );
  const AttributeDefinitions = buildAttributeDefinitions(Object.fromEntries(types));
  return {
    definition: { TableName: name, BillingMode: "PAY_PER_REQUEST", KeySchema, AttributeDefinitions, ...overrides },
    items: rows.map(convertRowToItem),
  } satisfies WorkspaceTable;
}

const KB = 1024;
const createPadding = (bytes: number) => "lorem ipsum ".repeat(bytes / 12);

export const users = buildTable(
  "Users",
  ["UserId"],
  ["Osaka", "Lagos", "Berlin", "Tokyo", "Toronto", "Osaka", "Lima", "Tokyo"].map((City, position) => ({
    UserId: `U00${position + 1}`,
    City,
    Joined: 2018 + ((position * 3) % 7),
  })),
);

const purchaseRows = (
  [
    ["U001", "2025-01-10", "Backpack", 500],
    ["U001", "2025-01-24", "Pencil", 50],
    ["U001", "2025-02-07", "Lamp", 450],
    ["U001", "2025-02-21", "Eraser", 70],
    ["U001", "2025-03-05", "Stapler", 300],
    ["U001", "2025-03-19", "Ruler", 100],
    ["U001", "2025-04-02", "Desk", 900],
    ["U001", "2025-04-16", "Notebook", 150],
    ["U002", "2025-02-14", "Pencil", 50],
    ["U002", "2025-04-22", "Lamp", 450],
    ["U003", "2025-03-05", "Lamp", 450],
    ["U003", "2025-04-15", "Stapler", 300],
    ["U005", "2025-01-10", "Notebook", 150],
    ["U005", "2025-03-05", "Backpack", 500],
  ] as const
).map(([Customer, Bought, Product, Price]) => ({ Customer, Bought, Product, Price }));

/** The Receipt attribute pads each item, so that a few purchases span several 4 KB read blocks. */
const purchaseRowsWithReceipts = purchaseRows.map((row) => ({ ...row, Receipt: createPadding(2.8 * KB) }));
const byPrice = {
  LocalSecondaryIndexes: [buildIndexDefinition("ByPrice", buildKeySchema("Customer", "Price"), ["Product"])],
};
const byProduct = {
  GlobalSecondaryIndexes: [buildIndexDefinition("ByProduct", buildKeySchema("Product", "Bought"), ["Price"])],
};

export const purchases = buildTable("Purchases", ["Customer", "Bought"], purchaseRowsWithReceipts);
export const purchasesByPrice = buildTable("Purchases", ["Customer", "Bought"], purchaseRowsWithReceipts, byPrice);
export const smallPurchasesByPrice = buildTable("Purchases", ["Customer", "Bought"], purchaseRows, byPrice);
export const smallPurchases = buildTable("Purchases", ["Customer", "Bought"], purchaseRows);
export const purchasesByProduct = buildTable("Purchases", ["Customer", "Bought"], purchaseRowsWithReceipts, byProduct);

export const episodes = buildTable(
  "Episodes",
  ["Series", "Episode"],
  [1, 2, 3, 10, 11].flatMap((number) => [
    { Series: "plain", Episode: String(number) },
    { Series: "padded", Episode: String(number).padStart(2, "0") },
  ]),
);

function createArticleRows(count: number, bytes: number): Row[] {
  return Array.from({ length: count }, (_, position) => ({
    Id: `A${position + 1}`,
    Likes: 0,
    Body: createPadding(bytes),
  }));
}

export const articles = buildTable("Articles", ["Id"], createArticleRows(8, 9.9 * KB));
export const hugeArticle = buildTable("Articles", ["Id"], createArticleRows(1, 390 * KB));
export const provisionedArticles = buildTable("Articles", ["Id"], createArticleRows(150, 9.9 * KB), {
  BillingMode: "PROVISIONED",
  ProvisionedThroughput: { ReadCapacityUnits: 1, WriteCapacityUnits: 1 },
});

export const tickets = buildTable(
  "Tickets",
  ["TicketId"],
  ["Late parcel", "Wrong size", "Refund", "New address", "Broken lamp", "Invoice", "Gift wrap", "Coupon"].map(
    (Topic, position) => ({
      TicketId: `T${position + 1}`,
      Topic,
      ...(position % 4 === 0 && { WaitingFor: "support" }),
    }),
  ),
  { GlobalSecondaryIndexes: [buildIndexDefinition("Waiting", buildKeySchema("WaitingFor", "TicketId"), "ALL")] },
);

export const votes = buildTable("Votes", ["Choice", "Voter"], [{ Choice: "sushi", Voter: "V0" }]);

export const scores = buildTable(
  "Scores",
  ["Player", "Game"],
  Object.entries({
    afk_panda: [990, 80],
    combo_cat: [6500, 3900],
    lagspike: [7210, 1200],
    pixel_fox: [5840, 4675],
  }).flatMap(([Player, topScores]) =>
    topScores.map((TopScore, position) => ({ Player, Game: position ? "Dive" : "Comet", TopScore })),
  ),
  { GlobalSecondaryIndexes: [buildIndexDefinition("Leaderboard", buildKeySchema("Game", "TopScore"), "KEYS_ONLY")] },
);

const orders = [
  ["O1", "C1", "2025-01-10", ["Lamp"]],
  ["O2", "C1", "2025-03-05", ["Lamp", "Desk"]],
  ["O3", "C1", "2025-04-02", ["Pencil"]],
  ["O4", "C2", "2025-04-22", ["Lamp"]],
] as const;

export const shop = buildTable(
  "Shop",
  ["PK", "SK"],
  [
    { PK: "CUST#C1", SK: "PROFILE", City: "Osaka" },
    { PK: "CUST#C2", SK: "PROFILE", City: "Lima" },
    ...orders.flatMap(([id, customer, day, products]) => [
      { PK: `CUST#${customer}`, SK: `ORDER#${day}`, OrderId: id },
      ...products.map((product, position) => ({
        PK: `ORDER#${id}`,
        SK: `LINE#${position + 1}`,
        GSI1PK: `PROD#${product}`,
        GSI1SK: day,
      })),
    ]),
  ],
  { GlobalSecondaryIndexes: [buildIndexDefinition("GSI1", buildKeySchema("GSI1PK", "GSI1SK"), "ALL")] },
);
