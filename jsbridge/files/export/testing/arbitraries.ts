import fc from "fast-check";

/** Strings with a special meaning in a shell, a template, YAML, CSV or a spreadsheet. */
const specialText = fc.constantFrom(
  ...[`\${x}`, `$\${x}`, "%{if}", "$(id)", "`id`", '"', "'", "\\", "\n", "\r\n", "\r", "\t", " ", ",", ";", "#", ": "],
  ...["=1+1", "'=", "-", "+", "@", "007", "1e3", "N", "no", "null", "true", "2010-09-09", "<<", "*a", "!Ref", "[]"],
  ...["__proto__", "constructor", "Item", " (S)", "Total", "東京", "😀", "\u2028", "\ufeff", "\u0007", "file://x"],
);
const text = fc
  .array(fc.oneof(specialText, fc.string({ maxLength: 3 })), { maxLength: 3 })
  .map((parts) => parts.join(""));
const name = text.filter(Boolean);
const number = fc
  .tuple(fc.bigInt(-(10n ** 37n), 10n ** 37n), fc.integer({ min: -60, max: 60 }))
  .map(([digits, exponent]) => `${digits}E${exponent}`);
const generateBinary = (minLength = 0) =>
  fc.uint8Array({ minLength, maxLength: 5 }).map((bytes) => Buffer.from(bytes).toString("base64"));
const generateSet = (member) => fc.uniqueArray(member, { minLength: 1, maxLength: 3 });
const generateMap = (value) => fc.array(fc.tuple(name, value), { maxLength: 4 }).map(Object.fromEntries);

function generateValue(...extra) {
  const scalars = [
    fc.record({ S: text }),
    fc.record({ N: number }),
    fc.record({ BOOL: fc.boolean() }),
    fc.constant({ NULL: true }),
    ...extra,
  ];
  const generateNested = (inner) =>
    fc.oneof(...scalars, fc.record({ L: fc.array(inner, { maxLength: 3 }) }), fc.record({ M: generateMap(inner) }));
  return generateNested(generateNested(fc.oneof(...scalars)));
}

const generateItems = (value) =>
  fc
    .array(fc.tuple(name, generateMap(value)), { minLength: 1, maxLength: 6 })
    .map((rows) => rows.map(([key, rest]) => ({ ...rest, id: { S: key } })));

/** Items keyed on the string `id`, with the types that plain JSON has, or with all ten. */
export const plainItems = generateItems(generateValue());
export const anyItems = generateItems(
  generateValue(
    fc.record({ B: generateBinary() }),
    fc.record({ SS: generateSet(text) }),
    fc.record({ NS: generateSet(fc.integer().map(String)) }),
    fc.record({ BS: generateSet(generateBinary(1)) }),
  ),
);

const capacityUnits = fc.integer({ min: 1, max: 500 });
const generateOptional = (value) => fc.option(value, { nil: undefined });
const projection = fc.oneof(
  fc.constantFrom({ ProjectionType: "ALL" }, { ProjectionType: "KEYS_ONLY" }),
  generateSet(name).map((NonKeyAttributes) => ({ ProjectionType: "INCLUDE", NonKeyAttributes })),
);
const KEY_ID = "1234abcd-12ab-44cd-96ef-1234567890ab";
const KMS_ARN_PREFIX = "arn:aws:kms:eu-west-1:111122223333:";
/** Each way to select a KMS key: none for the AWS managed key, an alias name, a key ID, and the ARN of either. */
export const ENCRYPTION_SETTINGS = [
  undefined,
  "alias/orders",
  KEY_ID,
  `${KMS_ARN_PREFIX}key/${KEY_ID}`,
  `${KMS_ARN_PREFIX}alias/orders`,
].map((KMSMasterKeyId) => ({ Enabled: true, SSEType: "KMS", KMSMasterKeyId }));
const buildKeyElement = (AttributeName, KeyType) => ({ AttributeName, KeyType });

/** A table with any combination of the settings of a definition, and an optional TTL attribute. */
export const table = fc
  .record({
    TableName: fc.stringMatching(/^[\w.-]{3,8}$/),
    names: fc.uniqueArray(name, { minLength: 4, maxLength: 4 }),
    types: fc.array(fc.constantFrom("S", "N", "B"), { minLength: 4, maxLength: 4 }),
    units: generateOptional(fc.record({ ReadCapacityUnits: capacityUnits, WriteCapacityUnits: capacityUnits })),
    caps: generateOptional(fc.record({ MaxReadRequestUnits: capacityUnits })),
    local: generateOptional(projection),
    global: projection,
    multiAttribute: fc.boolean(),
    timeToLive: generateOptional(name),
    extras: fc.record(
      {
        StreamSpecification: fc.constant({ StreamEnabled: true, StreamViewType: "NEW_IMAGE" }),
        WarmThroughput: fc.constant({ ReadUnitsPerSecond: 15000, WriteUnitsPerSecond: 5000 }),

        SSESpecification: fc.constantFrom(...ENCRYPTION_SETTINGS),
        TableClass: fc.constant("STANDARD_INFREQUENT_ACCESS"),
        DeletionProtectionEnabled: fc.constant(true),
        Tags: fc.constant([{ Key: "cost centre", Value: "007" }]),
      },
      { requiredKeys: [] },
    ),
  })
  .map(({ TableName, names, types, units, caps, local, global, multiAttribute, timeToLive, extras }) => {
    const [hash, range, first, second] = names;
    const throughput = units ? { ProvisionedThroughput: units } : { OnDemandThroughput: caps };
    const globalKeys = multiAttribute
      ? [
          buildKeyElement(first, "HASH"),
          buildKeyElement(hash, "HASH"),
          buildKeyElement(second, "RANGE"),
          buildKeyElement(range, "RANGE"),
        ]
      : [buildKeyElement(first, "HASH"), buildKeyElement(second, "RANGE")];
    const definition = {
      TableName,
      AttributeDefinitions: names.map((AttributeName, index) => ({ AttributeName, AttributeType: types[index] })),
      KeySchema: [buildKeyElement(hash, "HASH"), buildKeyElement(range, "RANGE")],
      BillingMode: units ? "PROVISIONED" : "PAY_PER_REQUEST",
      ...throughput,
      LocalSecondaryIndexes: local && [
        {
          IndexName: "local",
          KeySchema: [buildKeyElement(hash, "HASH"), buildKeyElement(first, "RANGE")],
          Projection: local,
        },
      ],
      GlobalSecondaryIndexes: [{ IndexName: "123", KeySchema: globalKeys, Projection: global, ...throughput }],
      ...extras,
    };
    return { definition, timeToLive, items: [] };
  });
