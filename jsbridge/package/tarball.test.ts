import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { publint } from "publint";
import { build, createServer, preview } from "vite";
import { expect, inject, onTestFinished, test } from "vitest";
import { startServe } from "../cli/testing/serve.ts";
import { createHttpClient } from "../testing/http-clients.ts";
import { runCommand, runTool } from "./testing/commands.ts";

const appDirectory = inject("appDirectory");

test.each(["script.mjs", "script.cjs"])("%s opens a database, and exits without closing it", async (script) => {
  expect(JSON.parse(await runCommand(appDirectory, process.execPath, [script]))).toEqual([
    { id: { S: "007" }, name: { S: "Bond" } },
  ]);
});

test("the command serves the playground and an endpoint", async () => {
  const server = await startServe([], join(appDirectory, "node_modules/.bin/dynascope"));
  onTestFinished(() => server.kill());
  expect(await (await fetch(server.endpoint)).text()).toContain("<title>Dynascope");
  expect((await fetch(`${server.endpoint}/snippet.js`)).headers.get("access-control-allow-origin")).toBe("*");
  expect(await createHttpClient(server.endpoint).call("ListTables")).toEqual({ TableNames: [] });
  expect(await runCommand(appDirectory, "npx", ["--offline", "dynascope", "--help"])).toContain("dynascope serve");
});

const TYPE_CHECK_OPTIONS = ["--noEmit", "--strict", "--types", "node"];

test("the types are compatible with the AWS SDK's and reject invalid calls", async () => {
  const args = [...TYPE_CHECK_OPTIONS, "--module", "node16", "typed.mts", "commonjs/typed.ts"];
  expect(await runTool(appDirectory, "tsc", args)).toBe("");
});

test("the types resolve without the exports field, as they do in ts-jest", async () => {
  const resolution = ["--module", "commonjs", "--moduleResolution", "node10", "--ignoreDeprecations", "6.0"];
  const args = [...TYPE_CHECK_OPTIONS, ...resolution, "--skipLibCheck", "commonjs/typed.ts"];
  expect(await runTool(appDirectory, "tsc6", args)).toBe("");
});

test("publint reports no warnings", async () => {
  const { messages } = await publint({
    pack: { tarball: new Uint8Array(await readFile(inject("tarball"))).buffer },
    level: "warning",
  });
  expect(messages).toEqual([]);
});

const viteModes = {
  "in development": async (config) => (await createServer(config)).listen(),
  built: async (config) => build(config).then(() => preview(config)),
};

test.each(Object.entries(viteModes))(
  "a Vite app with no configuration runs the AWS SDK on it, %s",
  async (_, start) => {
    const address = { host: "127.0.0.1", port: 0 };
    const server = await start({
      root: join(appDirectory, "vite-app"),
      logLevel: "error",
      server: address,
      preview: address,
    });
    onTestFinished(() => server.close());
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined });
    onTestFinished(() => browser.close());

    const page = await browser.newPage();
    page.on("pageerror", (error) => console.error(error));
    for (const [query, expected] of Object.entries({ "": "visit 1", "?worker": "visit 2" })) {
      await page.goto(server.resolvedUrls.local[0] + query);
      expect(await page.locator("output:not(:empty)").textContent({ timeout: 20_000 })).toBe(expected);
    }
  },
);
