import { defineCatalogue } from "./catalogue.ts";

/** Separate from files.ts, so that the dialogs' strings load on demand with the dialogs. */
export const fileButtonStrings = defineCatalogue(
  { import: "Import", export: "Export", drop: "Drop to import" },
  { import: "インポート", export: "エクスポート", drop: "ドロップしてインポート" },
);
