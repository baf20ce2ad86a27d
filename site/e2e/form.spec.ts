import type { Page } from "@playwright/test";
import { expect, expectAccessible, phone, test } from "./testing/fixtures.ts";
import { getButton, getEditor, getPane, openPlayground, runRequest } from "./testing/playground.ts";

const getForm = (page: Page) => page.getByRole("form", { name: "Find items" });

test("the attributes that are filled in determine the operation", async ({ page }) => {
  await openPlayground(page);
  await getButton(page, "Form").click();
  const [user, date, explanation] = [
    page.getByLabel("Value of UserId"),
    page.getByLabel("Value of Date"),
    getForm(page).getByRole("status"),
  ];
  await expect(user).toHaveValue("U001");
  await expect(explanation).toContainText("You know UserId, so DynamoDB reads only that part of Orders");
  await date.fill("2025-01-10");
  await expect(getForm(page)).toContainText("aws dynamodb get-item");
  await user.fill("");
  await user.press("Enter");
  await expect(explanation).toContainText("the GSI ByDate");
  await expect(getPane(page, "Results")).toContainText("3 items");

  await page.getByText("Order, limit and more").click();
  await page.getByLabel("Strongly consistent").check();
  await expect(getForm(page)).toContainText(/Scan.*ByDate is a GSI, which has no strongly consistent reads/);
  await expectAccessible(page);

  await date.fill("");
  await user.fill("U004");
  await page.getByLabel("Order by").selectOption("Amount");
  await page.getByLabel("Direction").selectOption("descending");
  await page.getByLabel("Limit", { exact: true }).fill("1");
  await page.keyboard.press("Enter");
  await expect(explanation).toContainText("the LSI ByAmount");
  await expect(getPane(page, "Results").getByRole("row")).toContainText(["UserId", "900"]);
});

test("a request is converted to the form and back, and an unconvertible one is preserved", async ({ page }) => {
  await openPlayground(page);
  await runRequest(page, "SELECT * FROM Orders WHERE Amount BETWEEN 100 AND 12345678901234567890123456789");
  await getButton(page, "Form").click();
  await expect(page.getByLabel("Upper value of Amount")).toHaveValue("12345678901234567890123456789");
  await page.getByLabel("Value of Amount", { exact: true }).fill("1,000");
  await expect(getForm(page).getByRole("alert")).toContainText("no commas");
  await page.getByLabel("Value of Amount", { exact: true }).fill("５００");
  await expect(getForm(page)).toContainText('"500"');
  await getButton(page, "PartiQL").click();
  await expect(getEditor(page)).toContainText('"Amount" BETWEEN 500 AND 12345678901234567890123456789');

  await getEditor(page).fill("SELECT * FROM Orders WHERE Amount = 1 OR Amount = 2");
  await getButton(page, "Form").click();
  await expect(page.getByText("The form cannot show this request")).toBeVisible();
  await getButton(page, "PartiQL").click();
  await expect(getEditor(page)).toContainText("Amount = 1 OR Amount = 2");
});

test("an index that the user did not choose does not hide an item", async ({ page }) => {
  await openPlayground(page);
  await page.getByRole("button", { name: /Staff/ }).click();
  await page.getByRole("button", { name: "Scan a sparse index" }).click();
  await getButton(page, "Form").click();
  await expect(getForm(page)).toContainText("OnCall leaves out items that have no OnCallFor");
  await page.getByLabel("Value of StaffId").fill("E0042");
  await page.keyboard.press("Enter");
  await expect(getForm(page).getByRole("status")).toContainText("GetItem");
  await expect(getPane(page, "Results").getByRole("row")).toContainText(["StaffId", "E0042"]);

  await page.getByLabel("Look in").selectOption("OnCall");
  await getButton(page, "Search all items instead").click();
  await expect(getForm(page).getByRole("status")).toContainText("GetItem");

  await page.getByLabel("Attribute 1").selectOption("Another attribute…");
  await expect(page.getByRole("textbox", { name: "Attribute 1" })).toBeFocused();
});

test.describe("on a phone in Japanese", () => {
  test.use({ ...phone, locale: "ja-JP", colorScheme: "dark" });

  test("the form does not overflow, and explains its choice of operation", async ({ page }) => {
    await openPlayground(page);
    await getButton(page, "フォーム").click();
    await expect(page.getByRole("form")).toContainText("UserId がわかっているので");
    expect(await page.getByRole("form").evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
    await expectAccessible(page);
  });
});
