import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./testing/fixtures.ts";
import {
  clickAndDownload,
  getButton,
  getRegion,
  getShareText,
  getWorkspaceButton,
  navigateToScreen,
  openPlayground,
  openWorkspaces,
  runRequest,
} from "./testing/playground.ts";

const model = [
  join(import.meta.dirname, "../../../shared/samples/workbench/v1-online-shop-facets.json"),
  join(import.meta.dirname, "testdata/bookshop.workbench.json"),
].find(existsSync);

async function importIntoNewWorkspace(page, file) {
  await (await openWorkspaces(page)).getByRole("button", { name: /^Empty/ }).click();
  await getButton(page, "Import a file").click();
  const dialog = page.getByRole("dialog", { name: "Import" });
  await dialog.locator("input[type=file]").setInputFiles(file);
  await getButton(dialog, "Import").click();
  await expect(getRegion(page, "Table OnlineShop")).toBeVisible();
}

/** Returns the name, keys, projection and capacity of the table and of each index. */
async function readSchema(page) {
  const rows = await getRegion(page, "Table OnlineShop").getByRole("row").allInnerTexts();
  return rows.map((row) => row.split("\t").slice(0, 5).join(" ")).sort();
}

async function exportTemplate(page) {
  await getButton(page, "Export").click();
  const dialog = page.getByRole("dialog", { name: "Export" });
  await dialog.getByRole("radio", { name: "CloudFormation" }).check();
  const file = await clickAndDownload(getButton(dialog, "Download"));
  if (await dialog.isVisible()) await page.keyboard.press("Escape");
  return file;
}

test("a design is imported, improved, saved, shared and exported as CloudFormation", async ({ page, browser }) => {
  await openPlayground(page);
  await importIntoNewWorkspace(page, model);
  await expect(getRegion(page, "Item collections")).toContainText("orderItem");
  const imported = await readSchema(page);

  await navigateToScreen(page, "Explore");
  await runRequest(
    page,
    `aws dynamodb scan --table-name OnlineShop --filter-expression "Email = :e" \\
      --expression-attribute-values '{":e": {"S": "henrik@example.com"}}'`,
  );
  await getButton(page, "+ Save").click();
  await page.getByLabel("Name", { exact: true }).fill("Customer by email");
  await page.getByLabel("Expect this answer").check();
  await getButton(page, "Save pattern").click();
  await expect(getButton(page, "Customer by email Scan")).toBeVisible();

  await navigateToScreen(page, "Design");
  const getPatternRow = (tab) => tab.getByRole("listitem", { name: "Customer by email" });
  const passingSummary = /passes.*expects 1 item.*Query OnlineShop\.\w+.*1 item read, 1 returned.*0\.5 RCU/;
  await getPatternRow(page)
    .getByRole("button", { name: /^Add GSI/ })
    .click();
  await expect(getPatternRow(page)).toContainText(passingSummary);
  const improved = await readSchema(page);
  expect(improved.filter((row) => !imported.includes(row))).toEqual([expect.stringMatching(/^GSI \w+ +Email S/)]);

  await page.reload();
  await expect(getPatternRow(page)).toContainText(passingSummary);
  expect(await readSchema(page)).toEqual(improved);
  const link = await getShareText(page, "Link");

  const visitor = await browser.newPage();
  await openPlayground(visitor, link);
  await expect(getWorkspaceButton(visitor)).toContainText("not saved");
  await navigateToScreen(visitor, "Design");
  await expect(getPatternRow(visitor)).toContainText(passingSummary);
  const template = await exportTemplate(visitor);

  await importIntoNewWorkspace(visitor, template);
  expect(await readSchema(visitor)).toEqual(improved);
  expect(String((await exportTemplate(visitor)).buffer)).toBe(String(template.buffer));
  await visitor.close();
});
