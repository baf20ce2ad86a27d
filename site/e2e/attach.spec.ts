import { startServe } from "../../jsbridge/cli/testing/serve.ts";
import { expect, expectAccessible, test } from "./testing/fixtures.ts";
import { getPane, openPlayground, runRequest } from "./testing/playground.ts";

test("attached to `dynascope serve`, the page shows an application's requests, and prices one of them", async ({
  page,
  guard,
}) => {
  const server = await startServe();
  guard.allowedOrigins.push(server.endpoint);
  const sendRequest = (operation, request) =>
    fetch(server.endpoint, {
      method: "POST",
      headers: { "content-type": "application/x-amz-json-1.0", "x-amz-target": `DynamoDB_20120810.${operation}` },
      body: JSON.stringify({ TableName: "Visits", ...request }),
    });
  try {
    await openPlayground(page, server.endpoint);
    await page.getByRole("button", { name: "Watch your app" }).click();
    await expect(page.getByText("Point your application at this endpoint")).toContainText(server.endpoint);

    await sendRequest("CreateTable", {
      AttributeDefinitions: [{ AttributeName: "Id", AttributeType: "S" }],
      KeySchema: [{ AttributeName: "Id", KeyType: "HASH" }],
      BillingMode: "PAY_PER_REQUEST",
    });
    await sendRequest("PutItem", { Item: { Id: { S: "U001" } } });
    await expect(getPane(page, "Capacity")).toContainText("1 WCU");
    await expect(page.locator("[data-partition=P3] .chip.added")).toHaveText("U001 (added)");

    await runRequest(page, "aws dynamodb scan --table-name Visits");
    await sendRequest("GetItem", { Key: { Id: { S: "U001" } } });
    const feedRow = page.getByRole("button", { name: "GetItem Visits 0.5 RCU" });
    await expect(feedRow).toBeVisible();
    await expect(getPane(page, "Capacity")).toContainText("2 RCU");
    await feedRow.click();
    await expect(page.getByRole("textbox", { name: "Request" })).toContainText("scan");
    await expect(getPane(page, "Partitions")).toContainText("read 1 of 4");
    await expect(page.getByRole("figure", { name: "Sent by your application" })).toContainText(/get-item.*U001/s);
    await page.getByRole("button", { name: "Open in the editor" }).click();
    await expect(page.getByRole("textbox", { name: "Request" })).toContainText("get-item");

    await fetch(`${server.endpoint}/_dynascope/faults`, { method: "POST", body: '{"error":"ShortPage"}' });
    await expect(page.getByRole("list", { name: "Active faults" })).toContainText("ShortPage");

    // The summary has the application's three requests, and not the page's Scan.
    const summary = getPane(page, "Request summary");
    await expect(summary).toContainText("3 requests 0.5 RCU + 1 WCU");
    await summary.getByRole("button", { name: "PutItem Visits" }).click();
    await expect(getPane(page, "Results")).toContainText("run again on a copy");
    await expectAccessible(page);
    await summary.getByRole("button", { name: "Save as access pattern" }).click();
    await page.getByLabel("Requests per second").fill("100");
    await page.getByRole("button", { name: "Save pattern" }).dblclick();
    await summary.getByRole("link", { name: "Simulate and see the monthly bill" }).click();
    // 100 write units a second for 730 hours, at 62.5 cents a million.
    await expect(page.getByText("$164.25").first()).toBeVisible();
    await page.close();
  } finally {
    await server.kill();
  }
});
