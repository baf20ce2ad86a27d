/** Importing this module defines `<dynascope-snippet>` in the playground, using the page's existing worker. */

import { openInWorker } from "../../engine/open-in-worker.ts";
import { defineSnippet } from "../../snippet/element/element.ts";

defineSnippet(async () => {
  const { createRuntime } = await import("../../snippet/runtime/runtime.ts");
  return createRuntime(openInWorker, location.href.replace(/#.*/s, ""));
});
