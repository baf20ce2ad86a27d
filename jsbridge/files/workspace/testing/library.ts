import type { Workspace } from "../workspace.ts";

/** The contents of v1.dynascope.json and v1.link.txt. They never change: every later release must open them to this. */
export const library: Workspace = {
  name: "図書館 <b>loans</b>",
  tables: [
    {
      definition: {
        TableName: "Loans",
        AttributeDefinitions: [
          { AttributeName: "member", AttributeType: "S" },
          { AttributeName: "loan", AttributeType: "N" },
          { AttributeName: "isbn", AttributeType: "S" },
        ],
        KeySchema: [
          { AttributeName: "member", KeyType: "HASH" },
          { AttributeName: "loan", KeyType: "RANGE" },
        ],
        BillingMode: "PAY_PER_REQUEST",
        GlobalSecondaryIndexes: [
          {
            IndexName: "ByBook",
            KeySchema: [{ AttributeName: "isbn", KeyType: "HASH" }],
            Projection: { ProjectionType: "KEYS_ONLY" },
          },
        ],
      },
      timeToLive: "forgetAt",
      items: [
        { member: { S: "M#007" }, loan: { N: "1" }, isbn: { S: "0451" }, note: { S: 'two\nlines, "quoted"' } },
        {
          member: { S: "M#007" },
          loan: { N: "12345678901234567890123456789012345678" },
          cover: { B: "3q2+7w==" },
          fines: { NS: ["0.1", "2"] },
          history: { L: [{ M: { renewed: { BOOL: true } } }, { NULL: true }] },
          scans: { BS: ["AQ=="] },
          tags: { SS: ["小説"] },
        },
      ],
    },
  ],
  design: {
    entities: [{ name: "Loan", table: "Loans", keys: { member: "M#{id}" } }],
    patterns: [
      {
        name: "Loans of a member",
        operation: "Query",
        request: {
          TableName: "Loans",
          KeyConditionExpression: "#m = :m",
          ExpressionAttributeNames: { "#m": "member" },
          ExpressionAttributeValues: { ":m": { S: "M#{id}" } },
        },
        parameters: { id: "007" },
        perSecond: 20,
        budget: 1,
      },
    ],
    productionItemCounts: { Loans: 2000000 },
  },
  settings: { throttle: true, lagMs: 500, limits: { partitionBytes: 20000 } },
  request: { mode: "cli", text: "aws dynamodb scan \\\n  --table-name Loans" },
};
