import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type Plugin, transformWithOxc } from "vite";
import { findEngineFiles } from "./find-asset.ts";

const SOURCE_PATH = join(import.meta.dirname, "../app/startup/service-worker.ts");

/** Emits service-worker.js with the list of this release's files. */
export function createServiceWorkerPlugin(): Plugin {
  return {
    name: "service-worker",
    apply: "build",
    generateBundle: {
      order: "post",
      async handler(_, bundle) {
        const page = bundle["index.html"];
        const html = page?.type === "asset" ? String(page.source) : "";
        const files = [...Object.keys(bundle).filter((file) => file.startsWith("assets/")), "icon.svg"].sort();
        const isOnDemand = (file: string) => file.startsWith("assets/guest-");
        const engine = findEngineFiles(bundle);
        const release = {
          id: createHash("sha256").update(html).update(files.join()).digest("hex").slice(0, 16),
          entry: files.find((file) => file.endsWith(".js") && html.includes(`src="./${file}"`)),
          engine,
          files: files.filter((file) => !isOnDemand(file) && !Object.values(engine).includes(file)),
          onDemandFiles: files.filter(isOnDemand),
        };
        const { code } = await transformWithOxc(await readFile(SOURCE_PATH, "utf8"), SOURCE_PATH);
        const script = `const release = ${JSON.stringify(release)};\n${code}`;
        this.emitFile({ type: "asset", fileName: "service-worker.js", source: script });
      },
    },
  };
}
