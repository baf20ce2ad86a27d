/** The direction of imports. docs/architecture.md describes the layers. */

/** Each directory of jsbridge/ may import only those before it. `*.ts` is the package's assembly, which has `open()`. */
const JSBRIDGE_LAYERS = [
  "contract/",
  "client/",
  "server/",
  "values/",
  "commands/",
  "script/",
  "design/",
  "files/",
  "samples/",
  "[^/]+$",
  "worker/",
  "cli/",
  "test-runners/",
];

/** Each directory of site/ may import only those before it. */
const SITE_LAYERS = [
  "strings/",
  "ui/",
  "panes/",
  "engine/",
  "simulation/",
  "snippet/",
  "cli/",
  "lessons/",
  "app/",
  "build/",
];

function buildLayerRules(root, layers) {
  return layers.slice(0, -1).map((layer, index) => ({
    name: `${root}-layers`,
    severity: "error",
    from: { path: `^${root}/${layer}` },
    to: { path: layers.slice(index + 1).map((higherLayer) => `^${root}/${higherLayer}`) },
  }));
}

export default {
  forbidden: [
    ...buildLayerRules("jsbridge", JSBRIDGE_LAYERS),
    ...buildLayerRules("site", SITE_LAYERS),
    {
      name: "jsbridge-imports-no-host",
      severity: "error",
      from: { path: "^jsbridge/" },
      to: { path: "^(site|wasm)/" },
    },
    {
      name: "hosts-import-only-indexes",
      severity: "error",
      from: { path: "^(site|wasm)/" },
      to: { path: "^jsbridge/", pathNot: ["^jsbridge/index\\.ts$", "^jsbridge/[^/]+/index\\.ts$"] },
    },
    {
      name: "no-directory-cycle",
      severity: "error",
      scope: "folder",
      from: {},
      to: { circular: true },
    },
    {
      name: "no-import-from-parent",
      comment:
        "A directory imports its subdirectories, so code that they share belongs in one of them, such as common/.",
      severity: "error",
      from: { path: "^((?:jsbridge|site)/.+)/[^/]+/[^/]+$", pathNot: "^site/lessons/" },
      to: { path: "^$1/[^/]+$" },
    },
    { name: "no-module-cycle", severity: "error", from: {}, to: { circular: true } },
  ],
  options: {
    // Imports of types count too. Finding them needs the JavaScript API of TypeScript 6, which version 7 lacks, so
    // package.json installs both: `typescript` is version 6, and `tsc` is version 7.
    tsPreCompilationDeps: true,
    includeOnly: "^(jsbridge|site|wasm)/",
    exclude: "\\.(test|spec)\\.tsx?$|/(testing|testdata|e2e)/",
  },
};
