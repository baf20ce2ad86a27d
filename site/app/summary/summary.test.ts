import { expect, onTestFinished, test, vi } from "vitest";
import { openLocal } from "../../../jsbridge/client/index.ts";
import { open } from "../../../jsbridge/index.ts";
import { adaptFetchRequest, Endpoint } from "../../../jsbridge/server/index.ts";
import { buildNotesTable, buildPutNoteRequest } from "../../../jsbridge/testing/notes-table.ts";
import { Session } from "../session/session.ts";
import { waitUntil } from "../session/wait-until.ts";
import { filterRows } from "./group-rows.ts";
import { showExample } from "./show-example.ts";
import { getSummary } from "./summary.ts";

const ENDPOINT_URL = "http://localhost/";
const AUTHORIZATION = "AWS4-HMAC-SHA256 Credential=worker1/20250101/us-east-1/dynamodb/aws4_request, Signature=0";
const SCAN_REQUEST = { TableName: buildNotesTable().TableName };

/** Serves a database through `fetch`, sends it three requests, and then attaches a session whose summary is visible. */
async function watchEndpoint(config = {}) {
  const database = await openLocal();
  const endpoint = await Endpoint.open(database, config, { maxChangeBytes: 1_000_000 });
  vi.stubGlobal("fetch", async (url, init) => {
    const reply = await endpoint.handle(adaptFetchRequest(new Request(url, init)));
    return new Response(reply.body, reply);
  });
  const sendRequest = (operation, request) =>
    fetch(ENDPOINT_URL, {
      method: "POST",
      headers: {
        authorization: AUTHORIZATION,
        "content-type": "application/x-amz-json-1.0",
        "x-amz-target": `DynamoDB_20120810.${operation}`,
      },
      body: JSON.stringify(request),
    });
  await sendRequest("CreateTable", buildNotesTable());
  await sendRequest("PutItem", { ...buildPutNoteRequest(1), ConditionExpression: "attribute_not_exists(id)" });
  await sendRequest("Scan", SCAN_REQUEST);

  const session = new Session(() => {});
  const db = await open({ endpoint: ENDPOINT_URL });
  await session.connect({ db, origin: "attached", name: "", storage: "endpoint", endpoint: ENDPOINT_URL });
  onTestFinished(async () => {
    await session.close();
    endpoint.releasePolls();
    await database.close();
    vi.unstubAllGlobals();
  });
  const summary = getSummary(session);
  summary.isVisible.value = true;
  const waitForRequestCount = (count) => waitUntil(() => summary.report.value?.requestCount === count);
  await waitForRequestCount(3);
  return { session, db, summary, sendRequest, waitForRequestCount };
}

test("the summary has earlier requests, follows new ones, omits the page's own and can be reset", async () => {
  const { db, summary, sendRequest, waitForRequestCount } = await watchEndpoint();
  const listRows = (rows) => rows.map(({ group, findings }) => [group.operation, ...findings.map(({ kind }) => kind)]);
  expect(listRows(summary.rows.value)).toEqual([["Scan", "scan"], ["PutItem"], ["CreateTable"]]);
  expect(listRows(filterRows(summary.rows.value, " NOT_EXISTS put"))).toEqual([["PutItem"]]);

  await db.scan(SCAN_REQUEST);
  // These are more than the feed buffers.
  await Promise.all(Array.from({ length: 150 }, (_, index) => sendRequest("PutItem", buildPutNoteRequest(index))));
  await waitForRequestCount(153);
  expect(summary.report.value.writeUnits).toBe(151);

  await summary.reset(ENDPOINT_URL);
  await waitForRequestCount(0);
});

test("the summary follows an isolated database that the page is not attached to", async () => {
  const { summary, sendRequest, waitForRequestCount } = await watchEndpoint({ isolate: true });
  expect(summary.served.value.databases).toEqual([{ accessKeyId: "worker1", region: "us-east-1" }]);
  await sendRequest("Scan", SCAN_REQUEST);
  await waitForRequestCount(4);
});

test("the example of a write succeeds on a copy, and leaves the endpoint's data unchanged", async () => {
  const { session, db, summary } = await watchEndpoint();
  const [row] = filterRows(summary.rows.value, "PutItem");
  const { revision } = await db.ask("status", {});
  summary.selectedKey.value = row.key;
  expect(await showExample(session, row)).toBe(true);
  expect(session.results.shownOutcome.value).toMatchObject({ operation: "PutItem", response: {} });
  expect(await db.ask("status", {})).toMatchObject({ revision });
  expect(await showExample(session, filterRows(summary.rows.value, "CreateTable")[0])).toBe(false);
});
