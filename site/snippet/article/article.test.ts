import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { renderArticle } from "./index.ts";
import { parseArticle } from "./markup.ts";

const FENCE = "```";
const query = "SELECT Amount FROM Orders WHERE UserId = 'U001' AND Amount > 100";
const formatCodeBlock = (code) => `${FENCE}sql\n${code}\n${FENCE}`;
const formatSnippet = (attributes, ...blocks) =>
  `<dynascope-snippet ${attributes}>\n\n${blocks.join("\n\n")}\n\n</dynascope-snippet>`;
const shopSnippet = formatSnippet('sample="shop"', formatCodeBlock(query));
const prefixLines = (first, rest, text) => first + text.replaceAll("\n", `\n${rest}`);
const removeOutput = (text) => text.replace(/^.*class="dynascope-output".*\r?\n/gm, "");
const renderToText = async (text, format = "markdown") =>
  (await renderArticle(text, format)).snippets.map(({ actual }) => actual);

const markdownVariants = {
  plain: `# Title\n\n${shopSnippet}\n\nMore.\n`,
  windows: `\ufeff---\ntitle: <dynascope-snippet>\n---\n\n${shopSnippet}\n`.replaceAll("\n", "\r\n"),
  "in a list": prefixLines("- Try:\n\n  ", "  ", shopSnippet),
  "in a quotation": prefixLines("> ", "> ", shopSnippet),
  tildes: formatSnippet("SAMPLE=shop", `~~~\n${query}\n~~~`),
  html: `<dynascope-snippet sample='shop'>\n<pre><code><b>${query.replace(">", "&gt;")}</b></code></pre>\n</dynascope-snippet>`,
};

test.each(Object.entries(markdownVariants))(
  "rendering Markdown (%s) adds only the output, and is idempotent",
  async (_, text) => {
    const first = await renderArticle(text, "markdown");
    expect(first.snippets.map(({ actual }) => actual)).toEqual(await renderToText(shopSnippet));
    expect(first.snippets[0].actual).toMatch(/2 items.*800.*300.*0\.5 RCU/);
    expect(removeOutput(first.text)).toBe(text);

    const second = await renderArticle(first.text, "markdown");
    expect(second.text).toBe(first.text);
    expect(second.snippets[0].savedText).toBe(second.snippets[0].actual);

    const published = new MarkdownIt({ html: true }).render(first.text.replace(/^\ufeff---.*?---/s, ""));
    const [inPage] = (await renderArticle(published, "html")).snippets;
    expect(inPage.savedText).toBe(inPage.actual);
  },
);

test("ignores snippet tags in code, comments and scripts", async () => {
  const markdown = [
    `~~~~md\n${shopSnippet}\n~~~~`,
    "Write `<dynascope-snippet>`.",
    prefixLines("    ", "    ", shopSnippet),
    `<!--\n${shopSnippet}\n-->`,
  ];
  const html = [
    `<!-- ${shopSnippet} -->`,
    `<script>'<dynascope-snippet>'</script>`,
    "<pre>&lt;dynascope-snippet></pre>",
  ];
  for (const [format, blocks] of Object.entries({ markdown, html })) {
    const text = blocks.join("\n\n");
    expect(await renderArticle(text, format)).toEqual({ text, snippets: [] });
  }
});

test("escapes item values for Markdown, HTML and template engines", async () => {
  const value = "</div></dynascope-snippet><script>a()</script> {{ 1 + 1 }} {% raw %} $& *b*";
  const item = JSON.stringify({ UserId: { S: value }, Date: { S: "a\n\n# b" } });
  const code = `aws dynamodb put-item --table-name Orders --item '${item}'`;
  const { text } = await renderArticle(formatSnippet('sample="shop"', formatCodeBlock(code)), "markdown");
  const [line] = /^<div class="dynascope-output".*<\/div>$/m.exec(text);
  expect(line).not.toMatch(/<script|[{}]/);
  expect(new MarkdownIt({ html: true }).render(text)).toContain(line);
  expect(parseArticle(text, "markdown").snippets[0].output.text).toContain(`${value} · a # b`);
});

test("applies setup scripts, shared databases and clock advances in document order", async () => {
  const insert = formatCodeBlock("INSERT INTO Orders VALUE {'UserId': 'U001', 'Date': 'x', 'Amount': 4321}");
  const [hiddenSetup, namedSetup, , stale, advanced, unshared] = await renderToText(
    [
      formatSnippet('sample="shop" lag="1s"', `<div hidden>\n\n${insert}\n\n</div>`, formatCodeBlock(query)),
      formatSnippet('sample="shop" setup="more"', formatCodeBlock(query)),
      formatSnippet('sample="shop" database="a" lag="1s"', insert),
      formatSnippet('database="a"', formatCodeBlock(query)),
      formatSnippet('database="a" advance="1s"', formatCodeBlock(query)),
      shopSnippet,
      `<div id="more" hidden>\n\n${insert}\n\n</div>`,
    ].join("\n\n"),
  );
  for (const text of [hiddenSetup, namedSetup, advanced]) expect(text).toMatch(/^Results 3 items/);
  for (const text of [stale, unshared]) expect(text).toMatch(/^Results 2 items/);
});

test("uses the declared language, then the requested one, then that of the existing output", async () => {
  expect(await renderToText(`---\nlang: ja-JP\n---\n${shopSnippet}`)).toEqual([expect.stringMatching(/^結果/)]);
  expect(await renderToText(`<html lang="ja">${markdownVariants.html}`, "html")).toEqual([
    expect.stringMatching(/^結果/),
  ]);
  const { text } = await renderArticle(shopSnippet, "markdown", "ja");
  expect(await renderToText(text)).toEqual([expect.stringMatching(/^結果/)]);
});

test.each([
  [formatSnippet('sample="shop" lag="soon"', formatCodeBlock(query)), 'lag="soon" must be an amount such as 500ms'],
  [formatSnippet('panes="cost"', formatCodeBlock(query)), 'panes="cost" may name results, partitions, capacity'],
  [formatSnippet('setup="gone"', formatCodeBlock(query)), 'setup="gone" is not the id of any code block'],
  [formatSnippet('share="1.abc"', formatCodeBlock(query)), "This link is damaged"],
  [formatSnippet("", `<pre hidden>${query}</pre>`, formatCodeBlock(query)), "In the set-up, ExecuteStatement failed"],
  [formatSnippet("", formatCodeBlock("aws dynamodb scna")), "In its code: Line 1, column 14"],
  [shopSnippet.replaceAll("\n\n", "\n"), "It holds no code block. In Markdown, leave a blank line"],
  [
    formatSnippet('\n  sample="shop"', formatCodeBlock(query)),
    "In Markdown, the whole opening tag must be on a line of its own",
  ],
  [shopSnippet.replace("</dynascope-snippet>", shopSnippet), "<dynascope-snippet> is not closed"],
])("reports the cause and line of invalid snippet %#", async (text, message) => {
  await expect(renderArticle(`Title\n\n${text}`, "markdown")).rejects.toThrow(`Line 3: ${message}`);
});

test("parses arbitrary markup or throws a descriptive error", () => {
  const tags = ["<dynascope-snippet>", "</dynascope-snippet>", '<div class="dynascope-output">', "</div>", "<pre>"];
  const otherTokens = [
    shopSnippet,
    FENCE,
    "\n",
    "\n\n",
    "\r",
    "> ",
    "- ",
    "    ",
    "<!--",
    "-->",
    "<",
    "`",
    "---",
    "日本",
  ];
  const texts = fc.array(fc.constantFrom(...tags, ...otherTokens), { maxLength: 30 }).map((parts) => parts.join(""));
  const property = fc.property(texts, fc.constantFrom("html", "markdown"), (text, format) => {
    let snippets = [];
    try {
      ({ snippets } = parseArticle(text, format));
    } catch (error) {
      expect(error.message).toMatch(/is not closed|line of its own/);
    }
    for (const { closingTagOffset, output } of snippets) {
      expect(text.slice(closingTagOffset)).toMatch(/^<\/dynascope-snippet/);
      if (output) expect(text.slice(output.from, output.to)).toMatch(/^<div.*<\/div>$/s);
    }
  });
  fc.assert(property, { seed: 6, numRuns: Number(process.env.FUZZ_RUNS ?? 1000) });
});

test("JavaScript blocks share variables and files with commands, and give the same output every time", async () => {
  const file = (name, text) => `<div data-file="${name}">\n\n${formatCodeBlock(text)}\n\n</div>`;
  const handler = `export const handler = async ({ UserId }) => {
    const date = process.argv[2];
    console.log(new Date().getUTCFullYear(), randomUUID(), Math.random());
    const { Item } = await docClient.send(new GetCommand({ TableName: process.env.TABLE, Key: { UserId, Date: date } }));
    return Item.Amount;
  };`;
  const text = [
    file("order.json", '{"UserId": {"S": "U009"}, "Date": {"S": "d"}, "Amount": {"N": "4321"}}'),
    formatSnippet('sample="shop" database="a"', formatCodeBlock("export TABLE=Orders")),
    formatSnippet(
      'database="a"',
      formatCodeBlock("aws dynamodb put-item --table-name $TABLE --item file://order.json"),
    ),
    formatSnippet(
      'database="a"',
      file("event.json", '{"UserId": "U009"}'),
      file("arguments.txt", "node get.js d"),
      formatCodeBlock(handler),
    ),
  ].join("\n\n");
  const outputs = await renderToText(text);
  expect(outputs[2]).toMatch(/GetItem.*0\.5 RCU.*2025 [\da-f-]{36}.*handler.*4321/);
  expect(await renderToText(text)).toEqual(outputs);
});

test("of tabs, only the first is rendered", async () => {
  const tabs = formatSnippet('sample="shop" tabs', formatCodeBlock(query), formatCodeBlock("console.log(1);"));
  expect(await renderToText(tabs)).toEqual(await renderToText(shopSnippet));
});

test("a later tab that is broken fails the article, and leaves a shared database unchanged", async () => {
  const formatTabs = (code) =>
    `\n\n${formatSnippet('database="d" tabs', formatCodeBlock(query), formatCodeBlock(code))}\n\n`;
  const first = formatSnippet('sample="shop" database="d"', formatCodeBlock(query));
  await expect(renderToText(first + formatTabs("aws dynamodb scam"))).rejects.toThrow(/Tab 2: .*no operation scam/);
  await expect(renderToText(first + formatTabs("SELECT * FROM Absent"))).rejects.toThrow(
    "Tab 2: It fails with ResourceNotFoundException",
  );
  const outputs = await renderToText(first + formatTabs("aws dynamodb delete-table --table-name Orders") + first);
  expect(outputs[2]).toBe(outputs[0]);
});

test("a JavaScript syntax error fails the article, and an exception is its output", async () => {
  const render = (code) => renderArticle(formatSnippet("", formatCodeBlock(code)), "markdown");
  await expect(render("const a = 1;\nconst b = ;")).rejects.toThrow("Line 1: In its code: Line 2: SyntaxError");
  const [snippet] = (await render("const a = null;\na.b;")).snippets;
  expect([snippet.errorNames, snippet.actual]).toEqual([["TypeError"], expect.stringMatching(/2.*TypeError/)]);
});
