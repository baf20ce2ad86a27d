const { DynamoDBClient } = require("@aws-sdk/client-dynamodb");
const { DynamoDBDocument } = require("@aws-sdk/lib-dynamodb");

/** An application that creates its client as it loads, from the environment. */
const endpoint = process.env.AWS_ENDPOINT_URL_DYNAMODB;
if (!endpoint) throw new Error("AWS_ENDPOINT_URL_DYNAMODB is not set.");
const client = DynamoDBDocument.from(new DynamoDBClient({ endpoint, maxAttempts: 1 }));

exports.client = client;
exports.addNote = (id) => client.put({ TableName: "Notes", Item: { id } });
exports.getNote = (id) => client.get({ TableName: "Notes", Key: { id } });
exports.listNoteIds = async () => (await client.scan({ TableName: "Notes" })).Items.map(({ id }) => id).sort();
