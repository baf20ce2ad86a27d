import {
  buildAttributeDefinitions,
  buildIndexDefinition,
  buildKeySchema,
  createCliRequest,
  createCollectionPattern,
  createSample,
} from "./builders.ts";

const topScores: Record<string, Record<string, number>> = {
  pixel_fox: { "Comet Run": 5840, "Deep Dive": 1200, "Tile Town": 310 },
  lagspike: { "Comet Run": 7210, "Tile Town": 95 },
  noscope9: { "Comet Run": 990, "Deep Dive": 4675 },
  afk_panda: { "Deep Dive": 80, "Tile Town": 1440 },
  combo_cat: { "Comet Run": 6500, "Deep Dive": 3900, "Tile Town": 720 },
  respawn42: { "Comet Run": 2750, "Deep Dive": 5120 },
};

const items = Object.entries(topScores).flatMap(([player, games]) =>
  Object.entries(games).map(([game, score]) => ({
    Player: { S: player },
    Game: { S: game },
    TopScore: { N: String(score) },
    Plays: { N: String(3 + (score % 47)) },
  })),
);

const TableName = "GameScores";
const ProvisionedThroughput = { ReadCapacityUnits: 5, WriteCapacityUnits: 5 };
const key = `--key '{"Player": {"S": "pixel_fox"}, "Game": {"S": "Comet Run"}}'`;

export const scores = createSample(
  "Game scores",
  {
    definition: {
      TableName,
      AttributeDefinitions: buildAttributeDefinitions({ Player: "S", Game: "S", TopScore: "N" }),
      KeySchema: buildKeySchema("Player", "Game"),
      BillingMode: "PROVISIONED",
      ProvisionedThroughput,
      GlobalSecondaryIndexes: [
        {
          ...buildIndexDefinition("Leaderboard", buildKeySchema("Game", "TopScore"), "KEYS_ONLY"),
          ProvisionedThroughput,
        },
      ],
    },
    items,
  },
  [
    createCollectionPattern("Top three of a game", 8, ["Game", "Comet Run"], {
      TableName,
      IndexName: "Leaderboard",
      ScanIndexForward: false,
      Limit: 3,
    }),
    createCollectionPattern("Scores of a player", 4, ["Player", "pixel_fox"], { TableName }),
  ],
  {
    topThree: createCliRequest(
      "query --table-name GameScores --index-name Leaderboard",
      `--key-condition-expression "Game = :g"`,
      `--expression-attribute-values '{":g": {"S": "Comet Run"}}'`,
      "--no-scan-index-forward --limit 3",
    ),
    newTopScore: createCliRequest(
      "update-item --table-name GameScores",
      key,
      `--update-expression "SET TopScore = :s" --condition-expression "TopScore < :s"`,
      `--expression-attribute-values '{":s": {"N": "8000"}}'`,
    ),
    countPlay: createCliRequest(
      "update-item --table-name GameScores",
      key,
      `--update-expression "ADD Plays :one"`,
      `--expression-attribute-values '{":one": {"N": "1"}}'`,
    ),
  },
);
