import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./testing/fixtures.ts";
import { getButton, getPane, navigateToScreen, openPlayground, runRequest } from "./testing/playground.ts";

const getEditor = (page: Page) => page.getByRole("textbox", { name: /^(Request|リクエスト)$/ });
const getHint = (page: Page) => page.locator(".request-editor").getByRole("status");
const getErrorUnderline = (page: Page) => page.locator(".cm-lintRange-error");
const query = `aws dynamodb query --table-name Orders --key-condition-expression "UserId = :u" --expression-attribute-values ':u={S=U001}'`;

test.beforeEach(({ page }) => openPlayground(page));

test("a request is written with autocompletion and run from the keyboard", async ({ page }) => {
  await getEditor(page).fill("");
  for (const [typed, label] of [
    ["aw", "aws dynamodb"],
    [" sc", "scan"],
    [" --tab", "--table-name"],
    [" Or", "Orders"],
    [" --ind", "--index-name"],
    [" ByA", "ByAmount"],
  ]) {
    await page.keyboard.type(typed);
    // The previous list stays on screen, disabled, while new completions are computed.
    const activeList = page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
    await expect(activeList.locator(".cm-completionLabel").first()).toHaveText(label);
    // CodeMirror ignores Enter for 75 ms after the list opens. This is a minimum, so a slow machine is safe.
    await page.waitForTimeout(200);
    await page.keyboard.press("Enter");
  }
  await expect(getEditor(page)).toHaveText("aws dynamodb scan --table-name Orders --index-name ByAmount");
  await expect(page.locator(".token-flag")).toHaveCount(2);
  await page.keyboard.press("Control+Enter");
  await expect(getPane(page, "Capacity")).toContainText("ByAmount");
  await page.keyboard.press("Tab");
  await expect(getEditor(page)).not.toBeFocused();
});

test("a syntax error is underlined as it is typed, with a hint in the page's language", async ({ page }) => {
  await getEditor(page).fill("aws dynamodb scan \\\n  --table-name Orders --limt 5");
  await expect(getErrorUnderline(page)).toHaveText("--limt");
  await expect(getHint(page)).toHaveText("Line 2, column 23 scan has no option --limt. Did you mean --limit?");
  await expectAccessible(page);
  await getButton(page, "日本語").click();
  await expect(getHint(page)).toContainText("--limit ではありませんか");
  await getHint(page).getByRole("button").click();
  await page.keyboard.insertText("--limit");
  await expect(getErrorUnderline(page)).toHaveCount(0);
  await expect(getHint(page)).toBeEmpty();
});

test("a token that DynamoDB rejects is underlined inside the expression", async ({ page }) => {
  await runRequest(page, 'aws dynamodb scan --table-name Orders --projection-expression "Amount, Status"');
  await expect(getErrorUnderline(page)).toHaveText("Status");
  await expect(getHint(page)).toContainText(/Status is a reserved word.* to --expression-attribute-names/);
});

test("Japanese IME input is composed inline, and undone in one step", async ({ page }) => {
  await runRequest(page, query);
  await getEditor(page).press("End");
  for (let step = 0; step < 2; step++) await page.keyboard.press("ArrowLeft");
  const session = await page.context().newCDPSession(page);
  for (const text of ["t", "と", "とう", "とうきょう", "東京"]) {
    await session.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  }
  await session.send("Input.insertText", { text: "東京" });
  await expect(getEditor(page)).toHaveText(query.replace("U001", "U001東京"));
  await page.keyboard.press("Control+z");
  await expect(getEditor(page)).toHaveText(query);
});

test("a request is converted between modes, and switching back restores its original text", async ({ page }) => {
  await getEditor(page).fill(`${query} # mine`);
  await getButton(page, "PartiQL").click();
  await expect(getEditor(page)).toContainText(`WHERE "UserId" = 'U001'`);
  await page.getByRole("group", { name: "Request mode" }).getByRole("button", { name: "JSON" }).click();
  await expect(getEditor(page)).toContainText('"KeyConditionExpression": "UserId = :u"');
  await getButton(page, "AWS CLI").click();
  await expect(getEditor(page)).toHaveText(`${query} # mine`);

  await getEditor(page).fill("aws dynamodb list-tables");
  await getButton(page, "PartiQL").click();
  await expect(page.getByText("PartiQL has no statement for ListTables.")).toBeVisible();
  await getButton(page, "AWS CLI").click();
  await expect(getEditor(page)).toHaveText("aws dynamodb list-tables");
});

test("a request is copied as code, with markup kept as text", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await getEditor(page).fill(`aws dynamodb list-tables\n${query.replace("U001", "<img src=x>")}`);
  await getButton(page, "Copy as code").click();
  const code = page.getByRole("region", { name: "Code" });
  await expect(code).toContainText('{ S: "<img src=x>" }');
  await getButton(page, "Python").click();
  await expectAccessible(page);
  await getButton(page, "Copy").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain('get_paginator("query")');
  await page.getByRole("combobox", { name: "Command" }).selectOption("0");
  await expect(code).toContainText("list_tables");
});

test("text longer than the editor's rendered viewport is replaced completely", async ({ page }) => {
  for (const replacement of ["# short", ""]) {
    await getEditor(page).fill("# long\n".repeat(500));
    await expect(page.locator(".cm-gap")).toBeAttached();
    await getEditor(page).fill(replacement);
    await expect(page.locator(".cm-line")).toHaveCount(1);
    await expect(getEditor(page)).not.toContainText("long");
  }
});

test("a selection made while focusing the editor survives a re-render", async ({ page }) => {
  await getEditor(page).evaluate((content) => {
    content.focus();
    getSelection().selectAllChildren(content);
    document.querySelector<HTMLElement>("button[lang=ja]").click();
  });
  await page.keyboard.insertText("# short");
  await expect(getEditor(page)).toHaveText("# short");
});

test("a PartiQL statement is converted to the operation that executes it", async ({ page }) => {
  await getButton(page, "PartiQL").click();
  await expect(getEditor(page)).toContainText("SELECT");
  await getEditor(page).fill(
    `SELECT * FROM Orders WHERE UserId = 'U001';\nSELECT * FROM Orders WHERE UserId IN ['a', 'b']`,
  );
  await getButton(page, "AWS CLI").click();
  await expect(getEditor(page)).toContainText(
    /^aws dynamodb query --table-name Orders.*aws dynamodb execute-statement/,
  );
});

test("Ctrl+Z restores text that a request from another screen replaced", async ({ page }) => {
  await getEditor(page).fill("SELECT Amount FROM");
  await navigateToScreen(page, "Design");
  await page
    .getByRole("region", { name: "Access patterns" })
    .getByRole("button", { name: /Orders of a user/ })
    .first()
    .click();
  await expect(getEditor(page)).toContainText("aws dynamodb query");
  await getEditor(page).press("ControlOrMeta+z");
  await expect(getEditor(page)).toHaveText("SELECT Amount FROM");
});
