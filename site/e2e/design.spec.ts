import { expect, expectAccessible, phone, test } from "./testing/fixtures.ts";
import {
  clickAndDownload,
  getButton,
  getField,
  getPane,
  getRegion,
  navigateToScreen,
  openPlayground,
  openWorkspaces,
  putOrder,
  runRequest,
} from "./testing/playground.ts";

const getPlan = (page) => getRegion(page, "What will be sent");

test("a half-filled table form survives navigation, until it is cancelled", async ({ page }) => {
  await openPlayground(page);
  const openForm = () => page.getByRole("link", { name: "+ New" }).click();
  await openForm();
  await getField(page, "Table name").fill("Rides");
  await navigateToScreen(page, "Explore");
  await openForm();
  await expect(getField(page, "Table name")).toHaveValue("Rides");
  await getButton(page, "Cancel").click();
  await openForm();
  await expect(getField(page, "Table name")).toHaveValue("");
});

test("a table is created and changed by form, and deleted", async ({ page }) => {
  await openPlayground(page);
  await page.getByRole("link", { name: "+ New" }).click();
  await getField(page, "Table name").fill("Ri");
  await getField(page, "Partition key").fill("rider ");
  await expect(getPlan(page).getByRole("alert")).toContainText("greater than or equal to 3");
  await getField(page, "Table name").fill("Rides");
  await getField(page, "Sort key").fill("at");
  await getField(page, "Sort key type").selectOption("N");
  await getField(page, "Time to Live (TTL) attribute").fill("until");
  await getButton(page, "Create table").click();
  const schema = getRegion(page, "Table Rides");
  await expect(schema).toContainText(/TTL: until.*rider S.*at N/);

  await getButton(schema, "Add GSI").click();
  await expect(getField(page, "Index name")).toBeFocused();
  await page.keyboard.type("ByPlace");
  const index = page.getByRole("group", { name: "GSI ByPlace" });
  await getField(index, "Partition key").fill("city");
  await getButton(index, "Partition key attribute").click();
  await getField(index, "Partition key 2").fill("station");
  await getField(index, "Sort key").fill("at");
  await getField(index, "Projection").selectOption("INCLUDE");
  await getField(index, "Included attributes").fill("fare");
  await getButton(page, "Provisioned").click();
  await getField(index, "Write capacity units").fill("7");
  await expect(getPlan(page)).toContainText(/update-table.*--billing-mode PROVISIONED.*update-table.*"Create"/s);
  await expect(getPlan(page)).not.toContainText("migration");
  await expectAccessible(page);
  await getButton(page, "Update table").click();
  await expect(schema.getByRole("row").last()).toContainText(
    /ByPlace.*city S.*station S.*at N.*INCLUDE fare.*5 RCU \+ 7 WCU/,
  );

  await getButton(page, "Delete table: Rides").click();
  await getButton(page, "Delete").click();
  await expect(getRegion(page, "Table Orders")).toBeVisible();
  await getButton(page, "Undo").click();
  await expect(schema).toContainText("ByPlace");
});

test("a change that DynamoDB forbids rebuilds the table, unless items would be lost", async ({ page }) => {
  await openPlayground(page, "./#/design/edit");
  await getButton(page, "Remove: LSI ByAmount").click();
  await getField(getRegion(page, "Edit Orders"), "Sort key").fill("");
  await expect(getPlan(page).getByRole("alert")).toContainText("one of them would be lost");
  await getField(getRegion(page, "Edit Orders"), "Sort key").fill("Amount");
  await getField(page, "Table name").fill("Purchases");
  await expect(getPlan(page)).toContainText("Production would need a migration");
  await getButton(page, "Rebuild table").click();
  await expect(getRegion(page, "Table Purchases").getByRole("row").nth(1)).toContainText(/UserId S.*Amount N.*10/);
  await expect(getRegion(page, "Access patterns")).toContainText(/3 of 3 passing.*Query Purchases/);
});

test("entities label the single-table view, and a large table is shown a page at a time", async ({ page }) => {
  await openPlayground(page);
  const buildInsert = (user, sort) => `INSERT INTO Orders VALUE {'UserId': 'USER#${user}', 'Date': '${sort}'};`;
  const orders = Array.from({ length: 20 }, (_, index) => buildInsert(0, `ORDER#${index}`));
  const profiles = Array.from({ length: 12 }, (_, user) => buildInsert(user, "PROFILE"));
  await runRequest(page, [...orders, ...profiles].join("\n"));
  await navigateToScreen(page, "Design");
  await getButton(page, "Add entity").click();
  await page.keyboard.type("<i>Buyer</i>");
  await getField(page, "Date").fill("PROFILE");
  await expect(page.getByRole("dialog")).toContainText("It fits 12 of 42 items");
  await getButton(page, "Save entity").click();
  await getButton(page, "Find in the data").click();
  await expect(getRegion(page, "Entities")).toContainText("Order 20 itemsUserId USER#{user}Date ORDER#{order}");

  const view = getRegion(page, "Item collections");
  await expect(view.getByRole("row", { name: /PROFILE/ }).first()).toContainText("<i>Buyer</i>");
  await expect(view.getByRole("rowheader")).toHaveCount(12);
  await expectAccessible(page);
  await getButton(view, "Next").click();
  await expect(view.getByRole("rowheader")).toHaveCount(5);
  await getButton(view, "ByAmount").click();
  await expect(view).toContainText("sparse: it holds 10 of 42 items");
  await getButton(view, "Table").click();
  await getButton(view, "Query the whole collection").click();
  await expect(getPane(page, "Results")).toContainText("21 items");
});

test("a saved pattern is checked again after every change", async ({ page }) => {
  await openPlayground(page);
  await runRequest(page, "SELECT * FROM Orders WHERE UserId = 'U001'");
  await getButton(page, "+ Save").click();
  const dialog = page.getByRole("dialog");
  await getField(dialog, "Name").fill("History");
  await getField(dialog, "{UserId}").fill("U002");
  await expect(dialog.getByRole("status")).toContainText("Query Orders · 0.5 RCU · 2 items read");
  await dialog.getByLabel("Keep to a capacity budget").check();
  await dialog.getByLabel("Expect this answer").check();
  await expectAccessible(page);
  await getButton(dialog, "Save pattern").click();
  await expect(getButton(page, "History 0.5 RCU")).toBeVisible();

  await putOrder(page, "U002");
  await expect(getButton(page, "History changed")).toBeVisible();
  await runRequest(page, `INSERT INTO Orders VALUE {'UserId': 'U002', 'Date': 'd', 'Body': '${"x".repeat(2000)}'}`);
  await expect(getButton(page, "History over budget")).toBeVisible();
  await getButton(page, "Undo").click();
  await getButton(page, "Place an order 6 WCU").click();
  await expect(page.getByText("This pattern changes data")).toBeVisible();
  await expect(getButton(page, "Orders 11")).toBeVisible();

  await navigateToScreen(page, "Design");
  const row = page.getByRole("listitem", { name: "History" });
  await expect(row).toContainText(/1 item not expected.*2026-01-01/);
  await getButton(row, "Edit: History").click();
  await getButton(dialog, "Expect the new answer").click();
  await getButton(dialog, "Save pattern").click();
  await expect(row).toContainText(/passes.*expects 3 items/);

  await getButton(page, "Export").click();
  await dialog.getByRole("radio", { name: /review/i }).check();
  const review = String((await clickAndDownload(getButton(dialog, "Download"))).buffer);
  expect(review).toContain("| History | Query Orders | passes | 1 | 3 | 3 | 0.5 RCU | 0.5 |");
});

test.describe("on a phone, in Japanese, in the dark", () => {
  test.use({ ...phone, locale: "ja-JP", colorScheme: "dark" });

  test("the page does not overflow horizontally", async ({ page }) => {
    const expectNoOverflow = async () => {
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.viewport.width);
      await expectAccessible(page);
    };
    await openPlayground(page, "./#/design");
    await getButton(page, "データから検出").click();
    await expect(getRegion(page, "項目コレクション")).toContainText("エンティティ");
    await expectNoOverflow();
    await getButton(page, "編集").click();
    await expect(getRegion(page, "Orders を編集")).toBeVisible();
    await expectNoOverflow();
  });
});

test("the screen shows a loading message until the database opens", async ({ page }) => {
  const heldRoutes = [];
  await page.context().route("**/engine-*.bin", (route) => heldRoutes.push(route));
  await page.goto("./#/design");
  await expect(page.getByText("Starting the engine…")).toBeVisible();
  await expect.poll(() => heldRoutes.length).toBe(1);
  await heldRoutes[0].continue();
  await expect(getButton(page, "Edit table")).toBeVisible();
  await expect(page.getByText("Starting the engine…")).toBeHidden();
});

test("the browser's Back button asks before it closes a dialog that has input", async ({ page }) => {
  await openPlayground(page);
  await page.getByRole("link", { name: "Design" }).click();
  await getButton(page, "Add entity").click();
  await getField(page, "Name").fill("Order");
  const confirmation = page.getByRole("dialog", { name: "Discard what you entered?" });
  await page.evaluate(() => history.back());
  await getButton(confirmation, "Cancel").click();
  await expect(getField(page, "Name")).toHaveValue("Order");
  await expect(page).toHaveURL(/#\/design$/);

  await page.evaluate(() => history.back());
  await getButton(confirmation, "Discard").click();
  await expect(getButton(page, "Run")).toBeVisible();
});

test("a change of workspace asks before it discards an unfinished table form", async ({ page }) => {
  await openPlayground(page, "./#/design/new");
  await getField(page, "Table name").fill("Visits");
  const workspaces = await openWorkspaces(page);
  await workspaces.getByRole("button", { name: /^Music/ }).click();
  await getButton(page.getByRole("dialog", { name: "Discard the unfinished table form?" }), "Cancel").click();
  await expect(getField(page, "Table name")).toHaveValue("Visits");
});
