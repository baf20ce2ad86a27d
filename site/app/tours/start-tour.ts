import { openInWorker } from "../../engine/open-in-worker.ts";
import { type TourName, tourTitles } from "../../strings/tour-titles.ts";
import { showErrorToast } from "../../ui/toast.tsx";
import { getStrings } from "../state/preferences.ts";
import { sessions } from "../state/sessions.ts";
import { confirmTourExit } from "../workspaces/confirm-discard.ts";

/** Loads the tours' code and starts tour `name`, in place of any tour in progress. An error is shown as a toast. */
export async function startTour(name: TourName): Promise<void> {
  if (!(await confirmTourExit())) return;
  const options = { title: getStrings(tourTitles).tours[name], openDatabase: openInWorker };
  await import("./run-tour.ts").then(({ runTour }) => runTour(sessions, name, options)).catch(showErrorToast);
}

/** Returns to the user's workspace, after a confirmation if they have changed the tour's database. */
export async function leaveTour(): Promise<void> {
  if (await confirmTourExit()) await sessions.pop().catch(showErrorToast);
}
