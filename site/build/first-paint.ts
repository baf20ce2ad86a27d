import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Plugin } from "vite";
import { findAsset } from "./find-asset.ts";
import { importInNode } from "./import-in-node.ts";

const resolveSiblingPath = (file: string) => join(import.meta.dirname, file);

/** Returns the pre-rendered page in each language, its data, and the inline script that selects one. */
async function buildFirstRunMarkup(bundle: object): Promise<string> {
  const editorFile = findAsset(bundle, "request-editor", "js");
  const script = await readFile(resolveSiblingPath("first-paint.js"), "utf8");
  const { data, html } = await importInNode<typeof import("./first-run.tsx")>(resolveSiblingPath("first-run.tsx"));
  return [
    ...Object.entries(html).map(([language, page]) => `<template id="first-paint-${language}">${page}</template>`),
    `<script type="application/json" id="first-run">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>`,
    `<script data-editor="./${editorFile}">${script}</script>`,
  ].join("");
}

/** Inlines the styles and a pre-rendered run in index.html, so the three panes paint without another request. */
export function createFirstPaintPlugin(): Plugin {
  return {
    name: "first-paint",
    apply: "build",
    transformIndexHtml: {
      order: "post",
      async handler(html, { bundle = {} }) {
        const markup = await buildFirstRunMarkup(bundle);
        return html
          .replace(/<link rel="stylesheet"[^>]*href="\.\/(.*?)">/g, (link, file: string) => {
            const sheet = bundle[file];
            return sheet?.type === "asset" ? `<style>${sheet.source}</style>` : link;
          })
          .replace("</body>", (closingTag) => markup + closingTag);
      },
    },
  };
}
