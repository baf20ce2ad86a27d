// The seeded data and the five operations on which databases are compared. It runs in Node.js and in a browser.

const ITEMS_PER_KEY = 100;

/** Returns a linear congruential generator of numbers in [0, 1). */
function createRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

function generateText(random, length, alphabet) {
  return Array.from({ length }, () => alphabet[Math.floor(random() * alphabet.length)]).join("");
}

const LATIN = "abcdefghijklmnopqrstuvwxyz  ";
const JAPANESE = "あいうえおかきくけこ東京大阪注文配送商品在庫";

/**
 * The item shapes. `buildAttributes` returns the attributes that are particular to the shape. `scanLimit` is a number
 * of items that stays within a 1 MB Scan page in every database compared.
 */
const SHAPES = {
  small: {
    scanLimit: 4000,
    buildAttributes: (random) => ({ note: { S: generateText(random, 60, LATIN) }, paid: { BOOL: random() < 0.5 } }),
  },
  large: {
    scanLimit: 200,
    buildAttributes: (random) => ({ body: { S: generateText(random, 40, LATIN).repeat(100) } }),
  },
  nested: {
    scanLimit: 2000,
    buildAttributes: (random) => ({
      address: { M: { city: { S: generateText(random, 8, LATIN) }, geo: { L: [{ N: "35.68" }, { N: "139.76" }] } } },
      lines: {
        L: [1, 2, 3].map((n) => ({
          M: { sku: { S: generateText(random, 8, LATIN) }, count: { N: `${n}` }, tags: { SS: ["a", "b"] } },
        })),
      },
    }),
  },
  japanese: {
    scanLimit: 2000,
    buildAttributes: (random) => ({
      名前: { S: generateText(random, 8, JAPANESE) },
      備考: { S: generateText(random, 80, JAPANESE) },
    }),
  },
};

export class Workload {
  constructor(spec) {
    const { shape, itemCount, hasGsi } = spec;
    this.spec = spec;
    this.tableName = `${shape}-${itemCount}-${hasGsi ? "gsi" : "plain"}`;
    const random = createRandom(itemCount);
    this.attributeSets = Array.from({ length: 500 }, () => SHAPES[shape].buildAttributes(random));
  }

  get label() {
    const { shape, itemCount, hasGsi } = this.spec;
    return `${shape}, ${itemCount.toLocaleString("en")} items, ${hasGsi ? "a GSI" : "no index"}`;
  }

  /** Returns the number of the item that call `i` uses. The prime stride visits every item, with no locality. */
  #pickItemNumber(i) {
    return (i * 7919) % this.spec.itemCount;
  }

  #buildKey(n) {
    return { pk: { S: `user#${Math.floor(n / ITEMS_PER_KEY)}` }, sk: { S: `order#${n % ITEMS_PER_KEY}` } };
  }

  #buildItem(n, version) {
    const body = this.attributeSets[(n + version) % this.attributeSets.length];
    return { ...this.#buildKey(n), day: { S: `day#${(n + version) % 365}` }, amount: { N: `${n % 1000}` }, ...body };
  }

  /** Creates and fills the table through the client `call`. */
  async loadTable(call) {
    const index = {
      IndexName: "ByDay",
      KeySchema: [{ AttributeName: "day", KeyType: "HASH" }],
      Projection: { ProjectionType: "ALL" },
    };
    await call("CreateTable", {
      TableName: this.tableName,
      BillingMode: "PAY_PER_REQUEST",
      AttributeDefinitions: ["pk", "sk", ...(this.spec.hasGsi ? ["day"] : [])].map((AttributeName) => ({
        AttributeName,
        AttributeType: "S",
      })),
      KeySchema: [
        { AttributeName: "pk", KeyType: "HASH" },
        { AttributeName: "sk", KeyType: "RANGE" },
      ],
      ...(this.spec.hasGsi && { GlobalSecondaryIndexes: [index] }),
    });
    while ((await call("DescribeTable", { TableName: this.tableName })).Table.TableStatus !== "ACTIVE") {
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
    for (let start = 0; start < this.spec.itemCount; start += 25) {
      const puts = Array.from({ length: 25 }, (_, i) => ({ PutRequest: { Item: this.#buildItem(start + i, 0) } }));
      await call("BatchWriteItem", { RequestItems: { [this.tableName]: puts } });
    }
  }

  /** For each operation: the number of calls in a timed round, and a function that builds the request of call `i`. */
  get operations() {
    const TableName = this.tableName;
    return {
      PutItem: {
        callsPerRound: 400,
        buildRequest: (i) => ({ TableName, Item: this.#buildItem(this.#pickItemNumber(i), i + 1) }),
      },
      GetItem: {
        callsPerRound: 800,
        buildRequest: (i) => ({ TableName, Key: this.#buildKey(this.#pickItemNumber(i)) }),
      },
      UpdateItem: {
        callsPerRound: 400,
        buildRequest: (i) => ({
          TableName,
          Key: this.#buildKey(this.#pickItemNumber(i)),
          UpdateExpression: "SET amount = amount + :one",
          ExpressionAttributeValues: { ":one": { N: "1" } },
        }),
      },
      Query: {
        callsPerRound: 30,
        buildRequest: (i) => ({
          TableName,
          KeyConditionExpression: "pk = :pk",
          ExpressionAttributeValues: { ":pk": this.#buildKey(this.#pickItemNumber(i)).pk },
        }),
      },
      Scan: {
        callsPerRound: 3,
        buildRequest: (i) => ({
          TableName,
          Limit: SHAPES[this.spec.shape].scanLimit,
          FilterExpression: "amount BETWEEN :low AND :high",
          ExpressionAttributeValues: { ":low": { N: `${i % 900}` }, ":high": { N: `${(i % 900) + 20}` } },
        }),
      },
    };
  }
}

/** Returns each shape at 1,000 items with a GSI, one table without a GSI and, unless `quick`, two of 100,000 items. */
export function createWorkloads(quick) {
  const small = Object.keys(SHAPES).map((shape) => ({ shape, itemCount: 1000, hasGsi: true }));
  const large = [
    { shape: "small", itemCount: 100_000, hasGsi: true },
    { shape: "nested", itemCount: 100_000, hasGsi: false },
  ];
  return [...small, { shape: "small", itemCount: 1000, hasGsi: false }, ...(quick ? [] : large)].map(
    (spec) => new Workload(spec),
  );
}
