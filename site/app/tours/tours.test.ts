import { afterEach, expect, test, vi } from "vitest";
import { open } from "../../../jsbridge/index.ts";
import { changeEngineSetting } from "../session/actions.ts";
import { runEditorText } from "../session/run.ts";
import { openNotesStack } from "../session/testing/sessions.ts";
import { tourDefinitions } from "./definitions.ts";
import { runTour } from "./run-tour.ts";
import { getTour } from "./tour.ts";

afterEach(() => vi.useRealTimers());

async function startTour(name) {
  const stack = await openNotesStack();
  await runTour(stack, name, { title: name, openDatabase: open });
  return { session: stack.top.value, tour: getTour(stack.top.value) };
}

test.each(Object.keys(tourDefinitions))(
  "each step of %s does what it says, with an hour between steps",
  async (name) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const { tour } = await startTour(name);
    for (const _ of tour.value.stepNames.slice(1)) {
      vi.setSystemTime(Date.now() + 3_600_000);
      await tour.value.runNextStep();
    }
    const results = tour.value.results.map(({ stepName, isExpected }) => [stepName, isExpected]);
    expect(results).toEqual(tour.value.stepNames.map((stepName) => [stepName, true]));
  },
);

test.each([
  ["backPressure", "advance", { ms: 3_600_000 }],
  ["hotKey", "configure", { throttle: false }],
  ["throttling", "configure", { throttle: false }],
  ["staleReads", "release", {}],
  ["backfill", "advance", { ms: 3_600_000 }],
  ["splits", "configure", { limits: { partitionBytes: 1 << 20 } }],
])("the second step of %s is not explained after the reader calls %s", async (name, method, args) => {
  const { session, tour } = await startTour(name);
  await changeEngineSetting(session, method, args);
  await tour.value.runNextStep();
  expect(tour.value.results.map(({ isExpected }) => isExpected)).toEqual([true, false]);
});

test("a step that fails can be run again, and a second call while it runs does nothing", async () => {
  const { session, tour } = await startTour("backfill");
  vi.spyOn(session.database.value, "advance").mockRejectedValueOnce(new Error("busy"));
  await expect(tour.value.runNextStep()).rejects.toThrow("busy");
  await Promise.all([tour.value.runNextStep(), tour.value.runNextStep()]);
  expect(tour.value.results).toMatchObject([{ stepName: "add" }, { stepName: "early", isExpected: true }]);
});

test.each(Object.keys(tourDefinitions))("the steps of %s and the clock leave no unsaved changes", async (name) => {
  const { session, tour } = await startTour(name);
  await changeEngineSetting(session, "release", {});
  await changeEngineSetting(session, "advance", { ms: 3_600_000 });
  for (const _ of tour.value.stepNames.slice(1)) await tour.value.runNextStep();
  expect(session.hasUnsavedChanges).toBe(false);
});

test("the reader's own write stays an unsaved change after later steps", async () => {
  const { session, tour } = await startTour("splits");
  session.editor.setRequest({ mode: "partiql", text: "INSERT INTO Readings VALUE {'Device': 'D9', 'Hour': 1}" });
  await runEditorText(session);
  await tour.value.runNextStep();
  expect(session.hasUnsavedChanges).toBe(true);
});
