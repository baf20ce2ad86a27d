import {
  buildAttributeDefinitions,
  buildIndexDefinition,
  buildKeySchema,
  createCliRequest,
  createCollectionPattern,
  createSample,
} from "./builders.ts";

const threads: [forum: string, subject: string, author: string, lastPost: string, replies: number, text: string][] = [
  ["Baking", "Flat loaves", "@crumb", "2025-03-02", 14, "Every loaf spreads sideways. Is the dough too wet?"],
  ["Baking", "Oven spring", "@proofed", "2025-05-18", 6, "A lid for the first twenty minutes changed everything."],
  ["Baking", "Rye starter", "@crumb", "2025-04-09", 0, "Day five and it smells of apples. Keep going?"],
  ["Baking", "Salt by weight", "@gram", "2025-01-27", 3, "Two percent of the flour, whatever the salt."],
  ["Cycling", "Chain wax", "@spoke", "2025-05-30", 22, "Cleaner than oil, but how does it do in the rain?"],
  ["Cycling", "First long ride", "@gram", "2025-02-11", 9, "What do you eat over a hundred kilometres?"],
  ["Cycling", "Tyre pressure", "@spoke", "2025-04-21", 0, "Lower felt slower and measured faster."],
  ["Gardening", "Aphids again", "@mulch", "2025-06-03", 5, "They are on the beans this time."],
  ["Gardening", "Balcony tomatoes", "@proofed", "2025-05-07", 11, "Which kinds put up with half a day of sun?"],
  ["Gardening", "Compost heat", "@mulch", "2025-03-15", 2, "The heap steams after every turning."],
  ["Stargazing", "Binoculars first", "@nightowl", "2025-02-25", 17, "Learn the sky before you buy a telescope."],
  ["Stargazing", "Dew on the lens", "@nightowl", "2025-04-30", 0, "A strip of foam makes a fine shield."],
];

const items = threads.map(([forum, subject, author, lastPost, replies, text]) => ({
  Forum: { S: forum },
  Subject: { S: subject },
  Author: { S: author },
  LastPost: { S: lastPost },
  Replies: { N: String(replies) },
  Message: { S: text },
}));

const TableName = "Threads";
const baking = [`--key-condition-expression "Forum = :f"`, `--expression-attribute-values '{":f": {"S": "Baking"}}'`];
const latest = ["query --table-name Threads --index-name ByLastPost", ...baking] as const;

export const forum = createSample(
  "Forum threads",
  {
    definition: {
      TableName,
      AttributeDefinitions: buildAttributeDefinitions({ Forum: "S", Subject: "S", LastPost: "S", Author: "S" }),
      KeySchema: buildKeySchema("Forum", "Subject"),
      BillingMode: "PAY_PER_REQUEST",
      LocalSecondaryIndexes: [buildIndexDefinition("ByLastPost", buildKeySchema("Forum", "LastPost"), "KEYS_ONLY")],
      GlobalSecondaryIndexes: [buildIndexDefinition("ByAuthor", buildKeySchema("Author", "LastPost"), "KEYS_ONLY")],
    },
    items,
  },
  [
    createCollectionPattern("Latest threads", 150, ["Forum", "Baking"], {
      TableName,
      IndexName: "ByLastPost",
      ScanIndexForward: false,
    }),
    createCollectionPattern("Threads of an author", 10, ["Author", "@crumb"], { TableName, IndexName: "ByAuthor" }),
  ],
  {
    latestThreads: createCliRequest(...latest, "--no-scan-index-forward"),
    latestWithFetch: createCliRequest(...latest, "--no-scan-index-forward --select ALL_ATTRIBUTES"),
    addReply: createCliRequest(
      "update-item --table-name Threads",
      `--key '{"Forum": {"S": "Baking"}, "Subject": {"S": "Rye starter"}}'`,
      `--update-expression "SET LastPost = :day ADD Replies :one"`,
      `--expression-attribute-values '{":day": {"S": "2025-06-10"}, ":one": {"N": "1"}}'`,
    ),
    duplicateThread: createCliRequest(
      "put-item --table-name Threads",
      `--item '{"Forum": {"S": "Baking"}, "Subject": {"S": "Oven spring"}}'`,
      `--condition-expression "attribute_not_exists(Subject)"`,
    ),
  },
);
