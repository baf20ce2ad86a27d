import { type Plugin, runnerImport } from "vite";

/** Resolves the stylesheets that components import to an empty module, because Node.js cannot load them. */
const emptyStylesPlugin: Plugin = {
  name: "without-styles",
  enforce: "pre",
  resolveId: (id) => (id.endsWith(".css") ? "\0no-styles" : null),
  load: (id) => (id === "\0no-styles" ? "" : null),
};

/** Evaluates the site module `file` in Node.js during the build, and returns its exports. */
export async function importInNode<Module>(file: string): Promise<Module> {
  return (await runnerImport<Module>(file, { plugins: [emptyStylesPlugin] })).module;
}
