import { join } from "node:path";
import { build } from "rolldown";
import type { Plugin } from "vite";
import { findAsset, findEngineFiles } from "./find-asset.ts";

async function buildScriptElement(bundle: object): Promise<string> {
  const files = { worker: findAsset(bundle, "engine-worker", "js"), ...findEngineFiles(bundle) };
  const attributes = Object.entries(files).map(([name, path]) => `data-${name}="./${path}"`);
  const { output } = await build({
    input: join(import.meta.dirname, "../engine/inline-script.ts"),
    output: { format: "iife", minify: true },
    write: false,
  });
  return `<script ${attributes.join(" ")}>${output[0].code}</script>`;
}

/** Inlines the script that starts the engine at the end of the head of index.html, where it delays no other request. */
export function createEarlyWorkerPlugin(): Plugin {
  return {
    name: "early-worker",
    apply: "build",
    transformIndexHtml: {
      order: "post",
      async handler(html, { bundle = {} }) {
        const script = await buildScriptElement(bundle);
        return html.replace("</head>", (closingTag) => script + closingTag);
      },
    },
  };
}
