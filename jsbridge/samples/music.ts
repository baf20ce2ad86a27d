import {
  buildAttributeDefinitions,
  buildIndexDefinition,
  buildKeySchema,
  createCliRequest,
  createCollectionPattern,
  createPartiqlRequest,
  createSample,
} from "./builders.ts";

const albums: [artist: string, album: string, genre: string, year: number, songs: string[]][] = [
  ["The Hash Keys", "Even Spread", "Rock", 2019, ["Hot Spot", "Split for Heat", "Stay in Range"]],
  ["The Hash Keys", "Burst", "Rock", 2022, ["Five Minutes", "Slow Down", "Try Again"]],
  ["Sparse Index", "Not All There", "Ambient", 2020, ["Absent", "Half Light", "Only Keys"]],
  ["Sparse Index", "Backfill", "Ambient", 2024, ["Catching Up", "Nearly Active"]],
  [
    "Quorum Trio",
    "Two of Three",
    "Jazz",
    2018,
    ["Follow the Leader", "Late Replica", "Strong Read", "Sooner or Later"],
  ],
  ["DJ Throttle", "Back Off", "Electronic", 2023, ["Jitter", "Retry Storm", "Token Bucket"]],
  ["DJ Throttle", "On Demand", "Electronic", 2025, ["Peak", "Twice the Peak"]],
  ["ソートキーズ", "昇順", "Rock", 2021, ["はじまり", "つぎのページ", "さいごのキー", "範囲の中で"]],
];

const items = albums.flatMap(([artist, album, genre, year, songs]) =>
  songs.map((song, songIndex) => ({
    Artist: { S: artist },
    Song: { S: song },
    Album: { S: album },
    Genre: { S: genre },
    Released: { N: String(year) },
    Track: { N: String(songIndex + 1) },
  })),
);

const TableName = "Music";

export const music = createSample(
  "Music catalogue",
  {
    definition: {
      TableName,
      AttributeDefinitions: buildAttributeDefinitions({ Artist: "S", Song: "S", Genre: "S", Released: "N" }),
      KeySchema: buildKeySchema("Artist", "Song"),
      BillingMode: "PAY_PER_REQUEST",
      GlobalSecondaryIndexes: [buildIndexDefinition("ByGenre", buildKeySchema("Genre", "Released"), ["Album"])],
    },
    items,
  },
  [
    createCollectionPattern("Songs of an artist", 300, ["Artist", "The Hash Keys"], { TableName }),
    createCollectionPattern("Songs of a genre", 40, ["Genre", "Rock"], { TableName, IndexName: "ByGenre" }),
  ],
  {
    songsByPrefix: createCliRequest(
      "query --table-name Music",
      `--key-condition-expression "Artist = :a AND begins_with(Song, :s)"`,
      `--expression-attribute-values '{":a": {"S": "The Hash Keys"}, ":s": {"S": "S"}}'`,
    ),
    oneSong: createCliRequest(
      "get-item --table-name Music",
      `--key '{"Artist": {"S": "DJ Throttle"}, "Song": {"S": "Jitter"}}'`,
    ),
    recentRock: createCliRequest(
      "query --table-name Music --index-name ByGenre",
      `--key-condition-expression "Genre = :g AND Released >= :y"`,
      `--expression-attribute-values '{":g": {"S": "Rock"}, ":y": {"N": "2021"}}'`,
    ),
    songByTitle: createPartiqlRequest("SELECT * FROM Music WHERE Song = 'Jitter'"),
  },
);
