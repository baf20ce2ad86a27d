import type { Item } from "../contract/index.ts";
import {
  buildAttributeDefinitions,
  buildIndexDefinition,
  buildKeySchema,
  createCliRequest,
  createCollectionPattern,
  createPartiqlRequest,
  createSample,
} from "./builders.ts";

const prices = { Pencil: 50, Eraser: 70, Ruler: 100, Notebook: 150, Stapler: 300, Lamp: 450, Backpack: 500 };
type Product = keyof typeof prices;

const terms = [
  "Delivery. Orders placed before noon on a working day leave the warehouse that day; later ones leave on the next.",
  "A parcel that cannot be handed over is kept at the depot for seven days, and then comes back to us.",
  "Returns. Anything unused can be sent back within thirty days of its arrival, in its own packaging, with this receipt.",
  "We refund the price to the method that paid it, within five working days of receiving the goods.",
  "Damage. If something arrives broken, photograph it in its box and tell us within a week, and we will send another.",
  "Warranty. Lamps and staplers are repaired or replaced for two years. Wear from ordinary use is not covered.",
  "Prices include tax. The price that applies is the one shown when the order was placed, even if it changes later.",
  "Changes. An order can be changed or cancelled until it is packed. After that, refuse the parcel or return it.",
  "Gifts. Ask, and we leave the prices off the packing slip. The person who gets the gift may exchange it once.",
  "Packaging. Our boxes and their filling are paper, and can be recycled together once the tape is taken off.",
  "Stock. If something sells out after you order it, we write to you, and you choose between waiting and a refund.",
  "Abroad. Parcels that cross a border take a week longer, and any duty on them is paid by whoever receives them.",
  "Records. We keep this receipt for as long as tax law asks us to, and use your address only to deliver to it.",
];

/** Creates an order item. Its receipt pads it to about 1.5 KB, so that ten orders span several 4 KB read blocks. */
function createOrder(user: string, date: string, status: string, products: Product[]): Item {
  const amount = products.reduce((total, product) => total + prices[product], 0);
  const receipt = [
    `Receipt for ${user}, ${date}`,
    ...products.map((product) => `${product}: ${prices[product]}`),
    "",
    ...terms,
  ];
  return {
    UserId: { S: user },
    Date: { S: date },
    Amount: { N: String(amount) },
    Status: { S: status },
    Lines: {
      L: products.map((product) => ({ M: { Product: { S: product }, Price: { N: String(prices[product]) } } })),
    },
    Receipt: { S: receipt.join("\n") },
  };
}

const TableName = "Orders";
const user = `--expression-attribute-values '{":u": {"S": "U001"}}'`;

export const shop = createSample(
  "Shop orders",
  {
    definition: {
      TableName,
      AttributeDefinitions: buildAttributeDefinitions({ UserId: "S", Date: "S", Amount: "N" }),
      KeySchema: buildKeySchema("UserId", "Date"),
      BillingMode: "PAY_PER_REQUEST",
      LocalSecondaryIndexes: [buildIndexDefinition("ByAmount", buildKeySchema("UserId", "Amount"), "ALL")],
      GlobalSecondaryIndexes: [buildIndexDefinition("ByDate", buildKeySchema("Date", "UserId"), "ALL")],
    },
    items: [
      createOrder("U001", "2025-01-10", "shipped", ["Backpack", "Notebook", "Notebook"]),
      createOrder("U001", "2025-03-05", "paid", ["Stapler"]),
      createOrder("U002", "2025-02-14", "shipped", ["Pencil", "Eraser"]),
      createOrder("U002", "2025-04-22", "paid", ["Lamp"]),
      createOrder("U003", "2025-02-01", "shipped", ["Notebook", "Pencil"]),
      createOrder("U003", "2025-04-15", "cancelled", ["Stapler", "Pencil"]),
      createOrder("U004", "2025-01-10", "shipped", ["Backpack", "Ruler"]),
      createOrder("U004", "2025-03-30", "paid", ["Lamp", "Lamp"]),
      createOrder("U005", "2025-01-10", "shipped", ["Notebook"]),
      createOrder("U005", "2025-05-20", "pending", ["Backpack"]),
    ],
  },
  [
    createCollectionPattern("Orders of a user", 200, ["UserId", "U001"], { TableName }),
    createCollectionPattern("Orders of a day", 5, ["Date", "2025-01-10"], { TableName, IndexName: "ByDate" }),
    {
      name: "Place an order",
      operation: "PutItem",
      request: { TableName, Item: createOrder("{UserId}", "{Date}", "pending", ["Notebook", "Ruler"]) },
      parameters: { UserId: "U001", Date: "2025-06-01" },
      perSecond: 20,
    },
  ],
  {
    scanForUser: createCliRequest("scan --table-name Orders", `--filter-expression "UserId = :u"`, user),
    queryUser: createCliRequest("query --table-name Orders", `--key-condition-expression "UserId = :u"`, user),
    largestOrder: createCliRequest(
      "query --table-name Orders --index-name ByAmount",
      `--key-condition-expression "UserId = :u"`,
      user,
      "--no-scan-index-forward --limit 1",
    ),
    ordersOfDay: createCliRequest(
      "query --table-name Orders --index-name ByDate",
      `--key-condition-expression "#d = :d"`,
      `--expression-attribute-names '{"#d": "Date"}'`,
      `--expression-attribute-values '{":d": {"S": "2025-01-10"}}'`,
    ),
    changeAmount: createCliRequest(
      "update-item --table-name Orders",
      `--key '{"UserId": {"S": "U001"}, "Date": {"S": "2025-03-05"}}'`,
      `--update-expression "ADD Amount :more"`,
      `--expression-attribute-values '{":more": {"N": "100"}}'`,
    ),
    selectLarge: createPartiqlRequest("SELECT * FROM Orders WHERE Amount >= 500"),
  },
);
