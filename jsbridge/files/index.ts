/** Import, export, the workspace file and share links. See docs/import-export.md and docs/workspace-file.md. */

export { DATA_FORMATS, DESIGN_FORMATS, type ExportFormat, type ExportResult } from "./export/formats.ts";
export { listOmittedState } from "./export/omissions.ts";
export { getStreamViewType, resolveKeySchema } from "./export/table-definition.ts";
export { MESSAGES, type Note } from "./import/common/messages.ts";
export type { ColumnType, ImportAnswers, ImportOptions, ImportQuestion } from "./import/common/options.ts";
export type { ImportedTable, ImportFormat, ImportPreview, ImportResult } from "./import/common/results.ts";
export {
  advanceQueue,
  createFileSet,
  type FileSet,
  getSiblingFiles,
  isIgnoredName,
  type SourceFile,
  toSourceFile,
} from "./import/file-set.ts";
export { isAttributeValue } from "./import/readers/json-items.ts";
export {
  buildTableSteps,
  buildWorkspaceSteps,
  getPortableSettings,
  loadWorkspace,
  readWorkspace,
  removeRequestCredentials,
} from "./workspace/database.ts";
export { parseWorkspaceDocument } from "./workspace/document-schema.ts";
export { parseWorkspace, streamWorkspaceFile, WORKSPACE_EXTENSION } from "./workspace/file.ts";
export { createShareFragment, openShareFragment } from "./workspace/link.ts";
export { loadWorkspaceStream } from "./workspace/load-stream.ts";
export {
  EDITOR_MODES,
  WORKSPACE_FORMAT,
  WORKSPACE_VERSION,
  type Workspace,
  type WorkspaceLabel,
  type WorkspaceRequest,
  type WorkspaceSettings,
  type WorkspaceTable,
} from "./workspace/workspace.ts";
