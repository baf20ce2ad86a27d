import { expect, test } from "./testing/fixtures.ts";
import {
  expectOrderCount,
  getButton,
  getEditor,
  getPane,
  getShareText,
  openPlayground,
  runRequest,
} from "./testing/playground.ts";

const PUT_ORDER = `await docClient.send(new PutCommand({ TableName: "Orders", Item: { UserId: "JS", Date: "1" } }));`;

test("JavaScript pasted in CLI mode lists each request, and selecting one shows it", async ({ page }) => {
  await openPlayground(page);
  await runRequest(
    page,
    `${PUT_ORDER}
for (let day = 0; day < 100; day++) {
  await docClient.send(new GetCommand({ TableName: "Orders", Key: { UserId: "JS", Date: String(day) } }));
}
console.log("<b>done</b>");
null.length;`,
  );
  const results = getPane(page, "Results");
  await expect(getButton(page, "JavaScript")).toHaveAttribute("aria-pressed", "true");
  await expect(results).toContainText(/101 requests\s+Total 50 RCU \+ \d WCU/);
  await expect(results.getByRole("group", { name: "Console" })).toHaveText("<b>done</b>");
  await expect(results.getByRole("alert")).toContainText("Line 6 · TypeError");
  await expect(page.locator(".source-line")).toHaveText("null.length;");

  await results.getByRole("group", { name: "Requests" }).press("Home");
  await expect(results.locator("[aria-current]")).toContainText(/Line 1 PutItem Orders\s+P\d/);
  await expect(getPane(page, "Capacity")).toContainText("WCU");
  await expect(page.locator(".source-line")).toContainText("PutCommand");

  await page.getByRole("button", { name: /^Undo/ }).click();
  await expectOrderCount(page, 10);
  await expect(getButton(page, "AWS CLI")).toHaveAttribute("aria-pressed", "true");
});

test("a script uses the functions of an earlier run, until they are cleared", async ({ page }) => {
  await openPlayground(page);
  const results = getPane(page, "Results");
  await runRequest(page, `async function count(TableName) { return (await docClient.scan({ TableName })).Count; }`);
  await runRequest(page, `console.log(await count("Orders"));`);
  await expect(results.getByRole("group", { name: "Console" })).toHaveText("10");
  await expect(results).toContainText("From earlier runs: count");
  await getButton(results, "Clear").click();
  await getButton(page, "Run").click();
  await expect(results.getByRole("alert")).toContainText("count is not defined");
});

test("a handler runs with its event, but only after a press of Run; Stop ends an endless loop", async ({ page }) => {
  await openPlayground(page);
  await getEditor(page).fill(`const credentials = { secretAccessKey: "do-not-store" };
export const handler = async (event) => {
  ${PUT_ORDER}
  console.log(event.greeting);
  for (;;);
};`);
  await page.getByLabel("Event for handler").fill('{ "greeting": "hello" }');
  const link = await getShareText(page, "Link");
  for (const url of ["./", link]) {
    await page.goto("about:blank");
    await openPlayground(page, url);
    await expect(getEditor(page)).toContainText('secretAccessKey: "REMOVED"');
    await expect(page.getByRole("button", { name: "Orders 10" })).toBeVisible();
  }
  await getButton(page, "Run").click();
  await expect(getPane(page, "Results")).toContainText(/Running.*hello/s);
  await getButton(page, "Stop").click();
  await expect(getPane(page, "Results")).toContainText("The script was stopped.");
  await expect(getPane(page, "Results")).toContainText("hello");
  await expect(page.getByRole("button", { name: "Orders 11" })).toBeVisible();
});

test("a pasted command gets its missing file and table, and its variable outlasts a reload", async ({ page }) => {
  await openPlayground(page);
  const results = getPane(page, "Results");
  await runRequest(page, "export TABLE=Birds");
  await runRequest(page, "aws dynamodb put-item --table-name $TABLE --item file://bird.json");
  await results.getByLabel("Contents of bird.json").fill('{"Name": {"S": "wren"}, "Wingspan": {"N": "15"}}');
  await getButton(results, "Save and run").click();
  await results.getByLabel("Partition key").selectOption("Name");
  await getButton(results, "Create table and run").click();
  await expect(results).toContainText(/wren.*created|created.*wren/s);

  await page.reload();
  await runRequest(page, "aws dynamodb scan --table-name $TABLE --query 'Items[].Name.S' --output text");
  await expect(results.getByRole("group", { name: "Output" })).toHaveText("wren");
  await getButton(page, "TABLE=Birds").click();
  await getButton(page.getByRole("dialog"), "Delete").click();
  await expect(getButton(page, "TABLE=Birds")).toBeHidden();

  await runRequest(page, '{ TableName: "Birds", Key: { Name: "wren" } }');
  await getButton(results, "GetItem").click();
  await expect(getEditor(page)).toContainText(/^GetItem \{/);
});

test("a script gets the arguments of a node command, and an environment variable from its dialog", async ({ page }) => {
  await openPlayground(page);
  const results = getPane(page, "Results");
  await runRequest(
    page,
    "const [, , first, second] = process.argv; console.log(second, process.env.STAGE, process.env.N);",
  );
  await runRequest(page, "N=1 node print.js a 'b c'");
  await getButton(results, "Open the last script with these arguments").click();
  await expect(page.getByLabel("Arguments (first, second)")).toHaveValue('a "b c"');
  await getButton(page, "STAGE (not set)").click();
  await page.getByRole("dialog").getByLabel("Value").fill("test");
  await getButton(page.getByRole("dialog"), "Save").click();
  await getButton(page, "Run").click();
  await expect(results.getByRole("group", { name: "Console" })).toHaveText("b c test 1");
});

test("commands after a root prompt run on request, and continue after a file that their output names", async ({
  page,
}) => {
  await openPlayground(page);
  const results = getPane(page, "Results");
  await runRequest(
    page,
    `# aws dynamodb put-item --table-name Orders --item 'UserId={S=a},Date={S=1}'
# COUNT=$(aws dynamodb scan --table-name Orders --query Count)
# aws dynamodb put-item --table-name Orders --item file://$COUNT.json
{ "Attributes": {} }`,
  );
  await expect(results.getByRole("alert")).toHaveText(/^The commands start with #/);
  await getButton(results, "Replace # with $").click();
  await getButton(page, "Run").click();
  await results.getByLabel("Contents of 11.json").fill('{"UserId": {"S": "b"}, "Date": {"S": "1"}');
  await getButton(results, "Save and continue").click();
  await expect(results).toContainText("The value ends");
  await results.getByLabel("Contents of 11.json").fill('{"UserId": {"S": "b"}, "Date": {"S": "1"}}');
  await getButton(results, "Save and continue").click();
  await expect(page.getByRole("button", { name: "Orders 12" })).toBeVisible();
  await page.getByRole("button", { name: /^Undo/ }).click();
  await expect(page.getByRole("button", { name: "Orders 10" })).toBeVisible();
});

test("after a run, the editor's script is loaded in a new worker, but only Run executes it", async ({ page }) => {
  await openPlayground(page);
  const workers = [];
  page.on("worker", (worker) => workers.push(worker));
  await runRequest(page, 'console.log("marker is", typeof marker); globalThis.marker = 1;');
  // These are the compiler, the run's worker and the prepared one.
  await expect.poll(() => workers.length).toBe(3);
  expect(await workers[2].evaluate("typeof marker")).toBe("undefined");
  await Promise.all([workers[2].waitForEvent("close"), getButton(page, "Run").click()]);
  await expect(page.locator(".explore[aria-busy=false]")).toBeAttached();
  await expect(getPane(page, "Results")).toContainText("marker is undefined");
});
