import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, expectAccessible, siteDirectory, test } from "./testing/fixtures.ts";
import {
  clickAndDownload,
  expectOrderCount,
  getButton,
  getRegion,
  getShareText,
  getWorkspaceButton,
  navigateToScreen,
  openPlayground,
  openWorkspaces,
  putOrder,
} from "./testing/playground.ts";
import { serveDirectory } from "./testing/static-server.ts";

const version1Link = readFileSync(
  join(import.meta.dirname, "../../jsbridge/files/workspace/testdata/v1.link.txt"),
  "utf8",
);

test("a link runs no write and modifies no workspace, until a copy is saved", async ({ page }) => {
  await openPlayground(page);
  const editor = page.getByRole("textbox", { name: "Request", exact: true });
  await editor.fill("aws dynamodb delete-table --table-name Orders");
  const link = await getShareText(page, "Link");
  await putOrder(page, "mine");

  await page.goto(link);
  await expect(getWorkspaceButton(page)).toContainText("not saved");
  await expect(editor).toContainText("delete-table");
  await expect(getButton(page, "Undo")).toBeDisabled();
  await expectOrderCount(page, 10);
  await navigateToScreen(page, "Design");
  await expect(page).toHaveURL(/#\/design\?share=/);
  await page.reload();
  await expect(getWorkspaceButton(page)).toContainText("not saved");

  await navigateToScreen(page, "Explore");
  await putOrder(page, "one");
  await putOrder(page, "two");
  await getButton(page, "Save a copy").click();
  await expect(getWorkspaceButton(page)).toContainText(/Shop orders 2.*saved in this browser/);
  await page.reload();
  await expect(getButton(page, "Orders 12")).toBeVisible();
  await (await openWorkspaces(page)).getByRole("button", { name: /^Shop orders [A-Z]\w+ \d/ }).click();
  await expect(getButton(page, "Orders 11")).toBeVisible();
});

test("a version 1 link opens, and a truncated link is reported", async ({ page }) => {
  await page.goto(`./#${version1Link.slice(0, 200)}`);
  await expect(page.getByRole("alert")).toContainText("may have been cut short");
  await page.goto(`./#${version1Link.trim()}`);
  await expect(getWorkspaceButton(page)).toContainText("図書館 <b>loans</b>");
  await navigateToScreen(page, "Design");
  await expect(getRegion(page, "Access patterns")).toContainText(/passes.*Loans of a member/);
  await expect((await openWorkspaces(page)).getByText("Nothing is saved here yet.")).toBeVisible();
});

test("a workspace too large for a link is offered as a file", async ({ page }) => {
  await openPlayground(page);
  const noise = Buffer.from(crypto.getRandomValues(new Uint8Array(60_000))).toString("base64");
  await putOrder(page, "noisy", { Noise: { S: noise } });
  await getButton(page, "Share").click();
  await expect(page.getByText("too large for a link")).toBeVisible();
  const file = await clickAndDownload(getButton(page, "Download workspace"));
  expect(JSON.parse(String(file.buffer)).tables[0].items).toContainEqual(
    expect.objectContaining({ Noise: { S: noise } }),
  );
});

test("the Markdown block has the request, its cost, an image and the link", async ({ page }) => {
  await openPlayground(page);
  const link = await getShareText(page, "Link");
  const markdown = await getShareText(page, "Markdown");
  expect(markdown).toMatch(/^```sh\naws dynamodb scan.*```\n\n!\[Scan Orders: 2.5 RCU\]\(partitions.png\)/s);
  expect(markdown).toContain(`[Run it in Dynascope](<${link}>)`);
  await getButton(page, "Share").click();
  await getButton(page, "Markdown").click();
  await expect(page.getByRole("dialog").getByRole("img")).toBeVisible();
  await expectAccessible(page);
  const picture = await clickAndDownload(getButton(page, "Download picture"));
  expect([picture.name, String(picture.buffer.subarray(1, 4))]).toEqual(["partitions.png", "PNG"]);
});

test("the iframe and the CodePen page run the shared request on another origin", async ({ page, guard }, info) => {
  const directory = info.outputPath("blog");
  const [published, blog] = await Promise.all([
    serveDirectory(siteDirectory, { headers: { "access-control-allow-origin": "*" } }),
    serveDirectory(directory),
  ]);
  guard.allowedOrigins.push(published.url, blog.url);
  await openPlayground(page, published.url);
  await putOrder(page, "<b>&amp;");
  await page
    .getByRole("textbox", { name: "Request", exact: true })
    .fill("SELECT * FROM Orders WHERE UserId = '<b>&amp;'");
  mkdirSync(directory, { recursive: true });
  for (const format of ["iframe", "CodePen"] as const) {
    const head = '<!doctype html><link rel="icon" href="data:,">';
    writeFileSync(join(directory, `${format}.html`), head + (await getShareText(page, format)));
  }

  for (const [format, scope] of [
    ["iframe", page.frameLocator("iframe")],
    ["CodePen", page],
  ]) {
    await page.goto(`${blog.url}${format}.html`);
    await getButton(scope, "Run").click();
    await expect(getRegion(scope, "Results")).toContainText(/<b>&amp;.*2026-01-01/);
  }
  await Promise.all([published.close(), blog.close()]);
});
