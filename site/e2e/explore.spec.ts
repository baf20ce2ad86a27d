import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./testing/fixtures.ts";
import { buildCreateTableCommand, getPane, openPlayground, runRequest } from "./testing/playground.ts";

test("opens on the shop with a request already run, and hovering a row highlights its item in Partitions", async ({
  page,
}) => {
  await openPlayground(page);
  await expect(getPane(page, "Results")).toContainText("2 items · last page");
  await expect(getPane(page, "Capacity")).toContainText("(1+1+2+1) × 0.5 = 2.5");
  await expect(getPane(page, "Partitions").locator(".partition .chip.filtered")).toHaveCount(8);

  await getPane(page, "Results").getByRole("cell", { name: "2025-03-05", exact: true }).hover();
  await expect(page.locator(".chip.lit")).toHaveText(["2025-03-05 (returned)", "300", "U001"]);
  const amountHeading = getPane(page, "Results").getByRole("button", { name: /^Amount/ });
  await amountHeading.hover();
  await expect(page.locator(".chip.lit")).toHaveCount(0);

  await getPane(page, "Results").getByText("3 values").click();
  await expect(getPane(page, "Results").getByText("2 attributes").first()).toBeVisible();
  await amountHeading.click();
  await expect(getPane(page, "Results").locator("details[open]")).toHaveCount(0);
  await page.getByRole("group", { name: "View" }).getByRole("button", { name: "JSON", exact: true }).click();
  await expect(getPane(page, "Results")).toContainText('"Amount": 800');
  await page.getByRole("button", { name: "DynamoDB JSON" }).click();
  await expect(getPane(page, "Results")).toContainText('"Amount": { "N": "800" }');
});

test("history shows a write again without repeating it, and an earlier failure is reachable", async ({ page }) => {
  await openPlayground(page);
  await page.getByRole("button", { name: "Change an amount" }).click();
  await expect(getPane(page, "Capacity")).toContainText("8 WCU");
  await runRequest(page, "aws dynamodb scan --table-name Missing\naws dynamodb scan --table-name Orders");
  await expect(getPane(page, "Results").getByRole("cell", { name: "400", exact: true })).toBeVisible();
  await getPane(page, "Results").getByRole("button", { name: "Show" }).click();
  await expect(getPane(page, "Results")).toContainText("Scan failed");

  await page.getByRole("button", { name: "UpdateItem Orders 8 WCU" }).click();
  await expect(page.getByRole("textbox", { name: "Request" })).toContainText("update-item");
  await expect(page.locator(".partition .chip.added")).toHaveText("400 (added)");

  await runRequest(page, "aws dynamodb scna");
  await expect(getPane(page, "Results")).toContainText("Nothing was run · Line 1, column 14");
});

test("a large table is paged, sorted, scrolled and drilled into", async ({ page }) => {
  await openPlayground(page);
  const [results, partitions] = [getPane(page, "Results"), getPane(page, "Partitions")];
  await page.getByRole("button", { name: "Staff", exact: true }).click();
  await expect(getPane(page, "Capacity")).toContainText("2,000 items read, 1 returned.");
  await expect(partitions.locator(".partition .chip.returned")).toHaveText("E0042 (returned)");

  await page.getByRole("button", { name: "Staff 2,000" }).click();
  await expect(results).toContainText("100 items · more pages");
  await results.getByRole("button", { name: "Next page" }).click();
  await results.getByRole("button", { name: "StaffId" }).click();
  await expect(results).toContainText("only the 200 rows fetched so far");
  await results.getByRole("button", { name: "Fetch all" }).click();
  await expect(results).toContainText("2,000 items · last page");
  await expect(results).not.toContainText("fetched so far");
  expect(await results.getByRole("row").count()).toBeLessThan(40);

  await results.locator(".pane-body").evaluate((body) => body.scrollTo(0, body.scrollHeight));
  await results.getByRole("cell", { name: "E2000", exact: true }).hover();
  await expect(partitions.locator(".chip.lit").first()).toHaveText("E2000 (returned)");

  await partitions.getByRole("button", { name: "Open P2" }).click();
  await expect(partitions.locator(".opened .chip")).toHaveCount(200);
  const first = await partitions.locator(".opened .chip").first().innerText();
  await partitions.getByRole("button", { name: "later items" }).click();
  await expect(partitions.locator(".opened .chip").first()).not.toHaveText(first);
  await partitions.getByRole("button", { name: "All partitions" }).click();
  await expect(partitions.getByRole("button", { name: "Open P2" })).toBeVisible();
});

test("HTML in names and values stays text", async ({ page }) => {
  await openPlayground(page);
  const html = "<img src=x onerror=alert(1)>";
  const Item = { UserId: { S: html }, Date: { S: html }, [html]: { L: [{ S: html }] } };
  await runRequest(page, `PutItem ${JSON.stringify({ TableName: "Orders", Item })}\nScan {"TableName": "Orders"}`);
  await expect(getPane(page, "Results").getByRole("columnheader", { name: html })).toBeVisible();
  await expect(getPane(page, "Partitions")).toContainText(html);
  await expect(page.locator("img")).toHaveCount(0);
});

const batchDirectory = join(import.meta.dirname, "../../../shared/samples/batch-write");

test("the four files of AWS's sample load as pasted commands", async ({ page }) => {
  test.skip(!existsSync(batchDirectory), "the sample files are not part of the project");
  await openPlayground(page);
  const keys = {
    ProductCatalog: ["Id:N"],
    Forum: ["Name:S"],
    Thread: ["ForumName:S", "Subject:S"],
    Reply: ["Id:S", "ReplyDateTime:S"],
  };
  await runRequest(
    page,
    Object.entries(keys)
      .map(([name, key]) => buildCreateTableCommand(name, ...key))
      .join("\n"),
  );
  for (const [name, count] of Object.entries({ ProductCatalog: 8, Forum: 2, Thread: 3, Reply: 4 })) {
    const file = readFileSync(join(batchDirectory, `${name}.json`), "utf8");
    await runRequest(page, `aws dynamodb batch-write-item --request-items '${file}'`);
    await expect(getPane(page, "Capacity")).toContainText(`${count} WCU`);
    await runRequest(page, `aws dynamodb scan --table-name ${name}`);
    await expect(getPane(page, "Results")).toContainText(`${count} items · last page`);
    await expect(getPane(page, "Capacity")).toContainText("(1+1+1+1) × 0.5 = 2");
    await expect(getPane(page, "Partitions").locator(".partition .chip.returned")).toHaveCount(count);
  }
  await runRequest(
    page,
    `aws dynamodb query --table-name Thread --key-condition-expression "ForumName = :f" \\
      --expression-attribute-values '{":f": {"S": "Amazon DynamoDB"}}'`,
  );
  await expect(getPane(page, "Results").getByRole("cell", { name: /^DynamoDB Thread \d$/ })).toHaveCount(2);
  await expect(getPane(page, "Partitions")).toContainText("read 1 of 4");
  await expect(getPane(page, "Capacity")).toContainText("0.5 RCU");
});
