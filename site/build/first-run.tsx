/** Importing this module runs the shop sample's request on the engine, and renders the page that shows the result. */
import { renderToString } from "preact-render-to-string";
import { loadWorkspace } from "../../jsbridge/files/index.ts";
import { open } from "../../jsbridge/index.ts";
import { loadSample } from "../../jsbridge/samples/index.ts";
import { App } from "../app/shell/app.tsx";
import { type FirstRun, showFirstRun } from "../app/startup/first-run.ts";
import { language } from "../app/state/preferences.ts";
import { loadViewModel } from "../panes/common/load-view-model.ts";
import type { Language } from "../strings/catalogue.ts";

const shop = await loadSample("shop");
// A fixed clock and seed make the build reproducible.
const db = await open({ clock: "manual", startTime: Date.UTC(2025, 5, 1), seed: 1 });
await loadWorkspace(db, shop);
const [outcome] = await db.run(shop.request.text);

export const data: FirstRun = {
  text: shop.request.text,
  tables: await db.ask("tables", {}),
  design: { en: shop.design, ja: (await loadSample("shop", "ja")).design },
  viewModel: await loadViewModel(db, outcome),
};
await db.close();

function renderPage(pageLanguage: Language): string {
  language.value = pageLanguage;
  showFirstRun(data);
  return renderToString(<App />);
}

export const html: Record<Language, string> = { en: renderPage("en"), ja: renderPage("ja") };
