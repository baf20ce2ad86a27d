/** Requests as text: parsing, running and printing AWS CLI commands, PartiQL and JSON. See docs/commands.md. */

export type { Checkpoint, ResumableError } from "./checkpoint.ts";
export { isCredentialName, removeCredentials } from "./cli/credentials.ts";
export {
  applyShellChanges,
  createShellStep,
  isEmptyShellState,
  MAX_SHELL_STATE_LENGTH,
  measureShellState,
  readShellState,
  type ShellChanges,
  type ShellState,
  type StoredFile,
  updateShellState,
} from "./cli/shell-state.ts";
export { type Completion, complete, type Syntax } from "./completion.ts";
export { convertScript } from "./convert-script.ts";
export { type CodeLanguage, generateCode, printJavaScript } from "./generate-code.ts";
export { detectLanguage, isCommandText, type Language } from "./language.ts";
export { fetchAll, fetchNext, getNextPageCall, getPageList, hasMore, type Requester } from "./paging/pages.ts";
export { refetchPages } from "./paging/refetch.ts";
export { checkScript, createSource, parseScript } from "./parse.ts";
export { parseArguments } from "./parse-arguments.ts";
export { parseSetupScript, type SetupHost } from "./parse-setup.ts";
export { printCli, shellQuote } from "./print/cli.ts";
export { printJson } from "./print/json.ts";
export { replaceRootPrompts } from "./root-prompt.ts";
export { type RunOptions, runScript, type ScriptOutcome } from "./run.ts";
export type { Note } from "./syntax/command.ts";
export {
  type Diagnostic,
  type DiagnosticCode,
  diagnoseLookalike,
  diagnosticMessages,
  ScriptError,
} from "./syntax/diagnostics.ts";
export { getLineAndColumn, type Span } from "./syntax/source.ts";
export { highlight, tokenize } from "./tokens.ts";
