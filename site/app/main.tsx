import "./app.css";
import { render } from "preact";
import { cancelStrayDoubleClicks } from "../ui/double-click.ts";
import { watchFocusLoss } from "../ui/focus-recovery.ts";
import { loadScriptRunner } from "./session/run.ts";
import { App } from "./shell/app.tsx";
import { type FirstRun, showFirstRun } from "./startup/first-run.ts";
import { registerServiceWorker } from "./startup/offline.ts";
import { watchSessions } from "./startup/watch-sessions.ts";
import { watchPreferences } from "./state/preferences.ts";
import { route, watchRoute } from "./state/route.ts";
import { guardDialogInput } from "./workspaces/input-guard.ts";
import { startSession } from "./workspaces/lifecycle.ts";
import { loadMetadataParser } from "./workspaces/metadata.ts";

watchPreferences();
guardDialogInput();
watchRoute();

// index.html removes this element unless the page is about to open the shop sample for a first visit.
const firstRun: FirstRun | null = JSON.parse(document.getElementById("first-run")?.textContent ?? "null");
if (firstRun) showFirstRun(firstRun);

startSession();
const pageReady = watchSessions(firstRun?.text);

const root = document.getElementById("app") as HTMLElement;
root.replaceChildren();
render(<App />, root);
watchFocusLoss(root);
cancelStrayDoubleClicks(root);

// Failures are ignored: preloading while the engine downloads and registering the service worker are both optional.
if (route.peek().screen !== "embed") {
  loadScriptRunner().catch(() => {});
  loadMetadataParser().catch(() => {});
  if (import.meta.env.PROD) registerServiceWorker(pageReady).catch(() => {});
}
