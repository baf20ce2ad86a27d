import { expect, onTestFinished, test, vi } from "vitest";
import { readDesign } from "../../../../jsbridge/design/index.ts";
import { open } from "../../../../jsbridge/index.ts";
import { Session } from "../../session/session.ts";
import { getDesignEditor } from "./design-editor.ts";

async function openEditor() {
  const reportError = vi.fn();
  const session = new Session(reportError);
  const db = await open({ undoBytes: 1e6 });
  await session.connect({ db, origin: "saved", name: "", storage: "memory" });
  onTestFinished(() => db.close());
  const editor = getDesignEditor(session);
  const setCount = (table, count) =>
    editor.edit({ en: table, ja: table }, (design) => ({
      ...design,
      productionItemCounts: { ...design.productionItemCounts, [table]: count },
    }));
  const undo = () => session.dispatch({ undoable: false, run: () => db.ask("undo", {}) });
  return { db, editor, setCount, undo, reportError, getCounts: () => editor.design.value.productionItemCounts };
}

test("each keystroke is shown and saved at once, and they are undone together", async () => {
  const { db, setCount, undo, getCounts } = await openEditor();
  for (const count of [5, 50, 500]) {
    const saving = setCount("Orders", count);
    expect(getCounts()).toEqual({ Orders: count });
    await saving;
    expect((await readDesign(db)).productionItemCounts).toEqual({ Orders: count });
  }
  await undo();
  expect(getCounts()).toEqual({});
});

test("another name, or endStep, starts a new undo step", async () => {
  const { editor, setCount, undo, getCounts } = await openEditor();
  setCount("Orders", 1);
  setCount("Users", 2);
  editor.endStep();
  await setCount("Users", 3);
  await undo();
  expect(getCounts()).toEqual({ Orders: 1, Users: 2 });
  await undo();
  expect(getCounts()).toEqual({ Orders: 1 });
});

test("a change that cannot be saved is reported and reverted", async () => {
  const { db, setCount, reportError, getCounts } = await openEditor();
  const error = new Error("storage is full");
  vi.spyOn(db, "apply").mockRejectedValueOnce(error);
  await setCount("Orders", 1);
  expect(getCounts()).toEqual({});
  expect(reportError).toHaveBeenCalledWith(error);
});
