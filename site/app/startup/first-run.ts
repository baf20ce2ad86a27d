import type { Design, TableSummary } from "../../../jsbridge/contract/index.ts";
import type { PaneViewModel } from "../../panes/common/view-model.ts";
import type { Language } from "../../strings/catalogue.ts";
import { language } from "../state/preferences.ts";
import { sessions } from "../state/sessions.ts";

/** The result of the shop sample's first request, computed at build time and shown while the engine loads. */
export interface FirstRun {
  text: string;
  tables: TableSummary[];
  design: Record<Language, Design>;
  viewModel: PaneViewModel;
}

export function showFirstRun({ text, tables, design, viewModel }: FirstRun): void {
  const session = sessions.root.peek();
  const request = { mode: "cli", text } as const;
  const outcomes = viewModel.outcome ? [viewModel.outcome] : [];
  session.editor.setRequest(request);
  session.showPrecomputed(tables, design[language.peek()]);
  session.results.clear();
  session.results.addPrecomputed({ ...request, outcomes, shownIndex: 0 }, viewModel);
}
