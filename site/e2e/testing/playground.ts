import { readFileSync } from "node:fs";
import { expect, type Locator, type Page } from "@playwright/test";

/** Opens `url`, which may have a fragment such as "#/design", and waits until the database is ready. */
export async function openPlayground(page: Page, url = "./"): Promise<void> {
  await page.goto(url);
  await expect(page.locator("html[data-ready]")).toBeAttached();
}

export function getPane(page: Page, name: "Results" | "Partitions" | "Capacity"): Locator {
  return page.getByRole("region", { name, exact: true });
}

/** Types a request, presses Run and waits for the end of the run. */
export async function runRequest(page: Page, text: string): Promise<void> {
  // Right after a navigation, the previous screen may still be shown, with its own editors.
  await page.locator(".explore").waitFor();
  await page.getByRole("textbox", { name: "Request", exact: true }).fill(text);
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.locator(".explore[aria-busy=false]")).toBeAttached();
}

/** Returns the CLI command that creates an on-demand table. Each of `keys` has the form "name:type". */
export function buildCreateTableCommand(table: string, ...keys: string[]): string {
  const parts = keys.map((key) => key.split(":"));
  const definitions = parts.map(([name, type]) => `AttributeName=${name},AttributeType=${type}`);
  const schema = parts.map(([name], index) => `AttributeName=${name},KeyType=${index === 0 ? "HASH" : "RANGE"}`);
  return `aws dynamodb create-table --table-name ${table} --billing-mode PAY_PER_REQUEST \\
    --attribute-definitions ${definitions.join(" ")} --key-schema ${schema.join(" ")}`;
}

export const getButton = (scope: Page | Locator, name: string) => scope.getByRole("button", { name, exact: true });
export const getRegion = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const getField = (scope: Page | Locator, name: string) => scope.getByLabel(name, { exact: true });
export const getEditor = (page: Page) => page.getByRole("textbox", { name: "Request", exact: true });
export const getWorkspaceButton = (page: Page) => page.getByRole("button", { name: /^Workspaces/ });

export function navigateToScreen(page: Page, screen: string): Promise<void> {
  return page.getByRole("navigation").getByRole("link", { name: screen }).click();
}

export async function openWorkspaces(page: Page): Promise<Locator> {
  await getWorkspaceButton(page).click();
  return page.getByRole("dialog", { name: "Workspaces" });
}

export async function clickAndDownload(control: Locator) {
  const [download] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return { name: download.suggestedFilename(), buffer: readFileSync(await download.path()), mimeType: "text/plain" };
}

/** Returns the text that the Share dialog shows for `format`. */
export async function getShareText(page: Page, format: "Link" | "iframe" | "Markdown" | "CodePen"): Promise<string> {
  await getButton(page, "Share").click();
  const dialog = page.getByRole("dialog", { name: "Share" });
  await getButton(dialog, format).click();
  const text = await dialog.getByRole("textbox", { name: format }).inputValue();
  await getButton(dialog, "Close").click();
  return text;
}

export function buildPutOrderCommand(user: string, extraAttributes = {}): string {
  const item = JSON.stringify({ UserId: { S: user }, Date: { S: "2026-01-01" }, ...extraAttributes });
  return `aws dynamodb put-item --table-name Orders --item '${item}'`;
}

/** Adds an order to the shop sample, and waits until the page confirms it. */
export async function putOrder(page: Page, user: string, extraAttributes = {}): Promise<void> {
  await runRequest(page, buildPutOrderCommand(user, extraAttributes));
  await expect(getPane(page, "Results")).toContainText(new RegExp(`${user}.*created|created.*${user}`, "s"));
}

/** Asserts the number of orders with a consistent Scan, independently of the count in the sidebar. */
export async function expectOrderCount(page: Page, count: number): Promise<void> {
  await runRequest(page, "aws dynamodb scan --table-name Orders --consistent-read");
  await expect(getPane(page, "Results").locator(".card-head")).toContainText(`${count} items`);
}

/**
 * Suspends the worker's next long-running task once it has reported progress, until the page aborts it. A test can then
 * cancel a partly applied task on a machine of any speed. Tasks yield with `setTimeout`, so that is what is delayed.
 */
export async function suspendNextTaskUntilAborted(page: Page): Promise<void> {
  await page.workers()[0].evaluate(() => {
    const { postMessage, setTimeout } = self;
    const suspendedCallbacks = [];
    self.postMessage = (message) => {
      if (message.progress?.done > 0) self.setTimeout = (callback) => suspendedCallbacks.push(callback);
      postMessage(message);
    };
    self.addEventListener("message", ({ data }) => {
      if (!("abort" in data)) return;
      Object.assign(self, { postMessage, setTimeout });
      for (const callback of suspendedCallbacks.splice(0)) setTimeout(callback);
    });
  });
}
