/** Running a user's JavaScript and TypeScript in isolation. See docs/scripts.md. */

export { JAVASCRIPT_LIMITS } from "./common/limits.ts";
export { CLIENT_NAMES, DOCUMENT_COMMAND_NAMES, HELPER_NAMES, MODULE_NAMES } from "./common/names.ts";
export type { EntryPoint } from "./common/protocol.ts";
export { findEntryPoint } from "./entry-point.ts";
export { FRAME_SCRIPT } from "./frame-sandbox.ts";
export { findArgumentNames, findVariableNames } from "./process-inputs.ts";
export type { ConsoleEntry, Interruption, JavaScriptRun, RequestEntry, RunEntry, UncaughtError } from "./results.ts";
export { type JavaScriptOptions, prepareJavaScript, runJavaScript } from "./run.ts";
export type { Sandbox } from "./sandbox.ts";
export { VariableStore } from "./variable-store.ts";
