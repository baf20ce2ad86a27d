import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build, type Plugin, type ResolvedConfig, type Rolldown } from "vite";
import { OUTPUT_CLASS } from "../snippet/common/contract.ts";
import { findAsset } from "./find-asset.ts";

type BuiltFile = Rolldown.OutputChunk | Rolldown.OutputAsset;

const getFileContent = (file: BuiltFile) => (file.type === "chunk" ? file.code : file.source);

/** Builds `entry` of site/snippet so that it shares no chunk with the page. The first file returned is the entry. */
async function buildSeparateEntry(siteConfig: ResolvedConfig, entry: string, define?: Record<string, string>) {
  const input = join(siteConfig.root, "snippet", entry);
  const { output } = (await build({
    configFile: false,
    logLevel: "warn",
    root: siteConfig.root,
    base: "./",
    define,
    resolve: { alias: siteConfig.resolve.alias },
    build: {
      write: false,
      target: siteConfig.build.target,
      modulePreload: false,
      rolldownOptions: {
        input,
        preserveEntrySignatures: "strict",
        checks: siteConfig.build.rolldownOptions.checks,
        output: { entryFileNames: "assets/snippet-[hash].js", codeSplitting: entry.endsWith(".css") },
      },
    },
  })) as Rolldown.RolldownOutput;
  return output as [BuiltFile, ...BuiltFile[]];
}

/** Adapts `css` for use without a shadow root: nests it under the output's class, and reverts the page's rules. */
function scopeToLightDom(css: string): string {
  const frame = "margin-block:16px;overflow:hidden;border:1px solid var(--line);border-radius:var(--radius)";
  const rules = css.replaceAll(":root,:host", "&");
  return `.${OUTPUT_CLASS}.${OUTPUT_CLASS}{${frame};:where(:not(svg,svg *)){all:revert}${rules}}`;
}

/** Emits snippet.js and snippet.css in dist/site, and copies in dist/ that load the same assets from dist/site. */
export function createSnippetPlugin(): Plugin {
  let siteConfig: ResolvedConfig;
  let script = "";
  return {
    name: "snippet",
    apply: "build",
    configResolved(config) {
      siteConfig = config;
    },
    async generateBundle(_, bundle) {
      const runtime = await buildSeparateEntry(siteConfig, "runtime/main.ts");
      const define = {
        RUNTIME_FILE: JSON.stringify(`./${runtime[0].fileName}`),
        WORKER_FILE: JSON.stringify(`./${findAsset(bundle, "engine-worker", "js")}`),
        PROBE_FILE: JSON.stringify(`./${findAsset(bundle, "probe", "wasm")}`),
      };
      const [[loader], [stylesheet]] = await Promise.all([
        buildSeparateEntry(siteConfig, "loader/main.ts", define),
        buildSeparateEntry(siteConfig, "common/output.css"),
      ]);
      script = String(getFileContent(loader));
      const emitAsset = (fileName: string, source: string | Uint8Array) =>
        this.emitFile({ type: "asset", fileName, source });
      // The JavaScript libraries are identical to the page's, so they are already in `bundle`.
      for (const file of runtime) if (!(file.fileName in bundle)) emitAsset(file.fileName, getFileContent(file));
      emitAsset("snippet.js", script);
      emitAsset("snippet.css", scopeToLightDom(String(getFileContent(stylesheet))));
    },
    async writeBundle({ dir = "" }) {
      await writeFile(join(dir, "../snippet.js"), script.replaceAll("./assets/", "./site/assets/"));
      await copyFile(join(dir, "snippet.css"), join(dir, "../snippet.css"));
    },
  };
}
