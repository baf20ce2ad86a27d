import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import type { Locator, Page } from "@playwright/test";
import { BUILT_CLI_PATH } from "../../../jsbridge/cli/testing/serve.ts";
import { test as base, expect, siteDirectory } from "./fixtures.ts";
import { serveDirectory } from "./static-server.ts";

interface Host {
  /** The URL of snippet.js, whose origin differs from the articles'. */
  scriptUrl: string;
  /** Serves an article with the given `body` and stylesheet, and returns its URL. */
  publish(body: string, options?: { css?: string; lang?: string; rendered?: boolean }): Promise<string>;
}

const snippetDocs = readFileSync(join(import.meta.dirname, "../../../docs/snippets.md"), "utf8");
/** The hash that sites copy from the docs to allow JavaScript blocks. */
const DOCUMENTED_SCRIPT_HASH = /'sha256-.*?'/.exec(snippetDocs)[0];

/** Returns the policy from docs/snippets.md, for a page that otherwise allows only its own styles. */
function buildContentSecurityPolicy(origin: string): string {
  return [
    "default-src 'none'",
    `script-src ${origin} 'wasm-unsafe-eval' ${DOCUMENTED_SCRIPT_HASH}`,
    `worker-src ${origin} blob:`,
    `connect-src ${origin}`,
    `style-src 'self' ${origin}`,
    "img-src data:",
    "trusted-types dynascope dynascope-script",
    "require-trusted-types-for 'script'",
  ].join("; ");
}

/** Adds the `host` fixture: a third-party site that loads dist/snippet.js cross-origin under a strict policy. */
export const test = base.extend<{ host: Host; editPolicy: { edit(policy: string): string } }>({
  editPolicy: [{ edit: (policy) => policy }, { option: true }],
  host: async ({ context, guard, editPolicy }, use) => {
    const directory = await mkdtemp(join(tmpdir(), "dynascope-host-"));
    const assetServer = await serveDirectory(join(siteDirectory, ".."), {
      headers: { "access-control-allow-origin": "*" },
    });
    const policy = editPolicy.edit(buildContentSecurityPolicy(new URL(assetServer.url).origin));
    const articleServer = await serveDirectory(directory, { headers: { "content-security-policy": policy } });
    guard.allowedOrigins.push(assetServer.url, articleServer.url);
    const scriptUrl = `${assetServer.url}snippet.js`;
    await use({
      scriptUrl,
      async publish(body, { css = "", lang = "en", rendered = false } = {}) {
        const head = `<meta charset="utf-8"><title>Article</title><link rel="icon" href="data:,">
          <link rel="stylesheet" href="style.css"><script type="module" src="${scriptUrl}"></script>`;
        const file = join(directory, "index.html");
        await writeFile(join(directory, "style.css"), css);
        await writeFile(file, `<!doctype html><html${lang && ` lang="${lang}"`}><head>${head}</head><body>${body}`);
        if (rendered) await promisify(execFile)(process.execPath, [BUILT_CLI_PATH, "render", file]);
        return articleServer.url;
      },
    });
    // A page that is still loading would log an error once its server has gone.
    await Promise.all(context.pages().map((page) => page.close()));
    await Promise.all([assetServer.close(), articleServer.close(), rm(directory, { recursive: true })]);
  },
});

export function buildSnippetHtml(attributes: string, ...scripts: string[]): string {
  const blocks = scripts.map((script) => `<pre><code>${script.replaceAll("<", "&lt;")}</code></pre>`);
  return `<dynascope-snippet ${attributes}>${blocks.join("")}</dynascope-snippet>`;
}

export function getSnippet(page: Page, index = 0): Locator {
  return page.locator("dynascope-snippet").nth(index);
}

/** Enters `text` if given, clicks Run and waits for the run to end. */
export async function runSnippet(snippet: Locator, text?: string): Promise<void> {
  if (text !== undefined) await snippet.getByRole("textbox").fill(text);
  await snippet.getByRole("button", { name: /^(Run|実行)$/ }).click();
  await expect(snippet.locator(".snippet[aria-busy=false]")).toBeAttached();
}
