/** Runs random sequences of user actions on real databases, and compares the sessions with a small model. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { effect, signal } from "@preact/signals";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { openLocal } from "../../../jsbridge/client/index.ts";
import { open } from "../../../jsbridge/index.ts";
import { adaptFetchRequest, Endpoint } from "../../../jsbridge/server/index.ts";
import { buildNotesTable, scanNoteIds } from "../../../jsbridge/testing/notes-table.ts";
import { nameStep } from "../../strings/steps.ts";
import { runTour } from "../tours/run-tour.ts";
import { autosaveMetadata, readMetadata } from "../workspaces/metadata.ts";
import { changeDesign } from "./actions.ts";
import { MAX_UNDO_BYTES } from "./connection.ts";
import { defineSessionState } from "./session.ts";
import { SessionStack } from "./stack.ts";
import {
  formatDeleteNote,
  formatPutNote,
  runText,
  SCAN_NOTES,
  throwError,
  waitForViewModel,
} from "./testing/sessions.ts";
import { applyHistoryStep, getNextStepName } from "./undo.ts";

const WORKSPACE_NAMES = ["A", "B"];
const ENDPOINT = "endpoint";
const getDraft = defineSessionState(() => signal(""));

afterEach(() => vi.unstubAllGlobals());

/** The page, with workspaces stored in directories, and an endpoint that the stubbed `fetch` calls in this process. */
class Page {
  async start() {
    const preferences = new Map();
    vi.stubGlobal("localStorage", {
      getItem: (key) => preferences.get(key),
      setItem: (key, value) => preferences.set(key, value),
    });
    this.server = await openLocal();
    const endpoint = await Endpoint.open(this.server, { allowedHosts: ["*"] });
    vi.stubGlobal("fetch", async (url, init) => {
      const reply = await endpoint.handle(adaptFetchRequest(new Request(url, init)));
      return new Response(reply.body, reply);
    });
    this.directory = await mkdtemp(join(tmpdir(), "dynascope-sessions-"));
    for (const name of [...WORKSPACE_NAMES, ENDPOINT]) {
      const { db } = await this.connect(name);
      await db.createTable(buildNotesTable());
      await db.close();
    }
    await this.load("A");
  }

  async connect(name) {
    if (name === ENDPOINT) {
      const endpoint = "http://localhost/";
      return { db: await open({ endpoint }), origin: "attached", name, storage: "endpoint", endpoint };
    }
    const db = await open({ storage: join(this.directory, name), undoBytes: MAX_UNDO_BYTES });
    return { db, origin: "saved", name, storage: "browser", request: (await readMetadata(name)).request };
  }

  async load(name) {
    const stack = new SessionStack(throwError);
    this.stack = stack;
    this.stopAutosave = effect(() => autosaveMetadata(stack.root.value));
    await stack.open(() => this.connect(name));
  }

  async unload() {
    this.stopAutosave();
    await this.stack.close();
  }

  async stop() {
    await this.unload();
    await this.server.close();
    await rm(this.directory, { recursive: true });
  }
}

/**
 * `stored` is what outlives a session, and `session` is the root session. A `contents` value is never modified. Its
 * `ids` array is replaced by each write, so a result is current exactly if it saw the same array.
 */
class Model {
  stored = Object.fromEntries(
    [...WORKSPACE_NAMES, ENDPOINT].map((name) => [name, { contents: { ids: [], productionCount: 0 }, text: "" }]),
  );
  isInTour = false;

  constructor() {
    this.open("A");
  }

  get database() {
    return this.stored[this.name];
  }

  open(name) {
    this.name = name;
    this.isInTour = false;
    this.session = { undo: [], redo: [], runCount: 0, draft: "", shownIds: undefined };
  }

  addStep(name, changes) {
    if (this.name !== ENDPOINT) this.session.undo.push({ name, contents: this.database.contents });
    this.session.redo = [];
    this.database.contents = { ...this.database.contents, ...changes };
  }

  recordRun(text) {
    this.database.text = text;
    this.session.runCount += 1;
    this.session.shownIds = this.database.contents.ids;
  }
}

async function assertMatchesModel(model, { stack }) {
  const session = stack.root.value;
  const { contents, text } = model.database;
  const { undo, redo, runCount, draft, shownIds } = model.session;
  expect(stack.openFailure.value).toBeUndefined();
  expect({
    name: session.name.value,
    ids: await scanNoteIds(session.database.value),
    itemCount: session.currentTable.value.itemCount,
    productionCount: session.design.value.productionItemCounts.Notes ?? 0,
    text: session.editor.text.value,
    draft: getDraft(session).value,
    runCount: session.results.history.value.length,
    undoName: getNextStepName(session, "undo")?.en,
    redoName: getNextStepName(session, "redo")?.en,
    isOutdated: (await waitForViewModel(session)).isOutdated,
    capabilities: stack.top.value.capabilities,
  }).toEqual({
    name: model.name,
    ...contents,
    itemCount: contents.ids.length,
    text,
    draft,
    runCount,
    undoName: undo.at(-1)?.name,
    redoName: redo.at(-1)?.name,
    isOutdated: shownIds !== undefined && shownIds !== contents.ids,
    capabilities: {
      canUndo: !model.isInTour && model.name !== ENDPOINT,
      canSave: !model.isInTour,
      hasLiveFeed: !model.isInTour && model.name === ENDPOINT,
    },
  });
}

/** Returns a fast-check command that calls `act` and then compares the page with the model. */
function defineCommand(label, check, act) {
  return {
    toString: () => label,
    check,
    async run(model, page) {
      await act(model, page, page.stack.top.value);
      await assertMatchesModel(model, page);
    },
  };
}

const isAlwaysEnabled = () => true;
const isOutsideTour = (model) => !model.isInTour;
const addIds = (ids, added) => [...new Set([...ids, ...added])].sort();

const buildPutCommand = (ids) =>
  defineCommand(`put ${ids}`, isOutsideTour, async (model, _, session) => {
    const text = ids.map(formatPutNote).join("\n");
    const { ids: currentIds } = model.database.contents;
    await runText(session, text);
    if (ids.some((id) => !currentIds.includes(id))) {
      model.addStep(ids.length > 1 ? `script of ${ids.length} commands` : "PutItem Notes", {
        ids: addIds(currentIds, ids),
      });
    }
    model.recordRun(text);
  });

const buildDeleteCommand = (id) =>
  defineCommand(`delete ${id}`, isOutsideTour, async (model, _, session) => {
    const { ids } = model.database.contents;
    await runText(session, formatDeleteNote(id));
    if (ids.includes(id)) model.addStep("DeleteItem Notes", { ids: ids.filter((other) => other !== id) });
    model.recordRun(formatDeleteNote(id));
  });

const scanCommand = defineCommand("scan", isOutsideTour, async (model, _, session) => {
  await runText(session, SCAN_NOTES);
  model.recordRun(SCAN_NOTES);
});

const editDesignCommand = defineCommand("edit the design", isOutsideTour, async (model, _, session) => {
  const productionCount = model.database.contents.productionCount + 1;
  const name = nameStep((t) => t.setProductionCount("Notes"));
  await changeDesign(session, name, (design) => ({ ...design, productionItemCounts: { Notes: productionCount } }));
  model.addStep(name.en, { productionCount });
});

const buildTypeCommand = (text) =>
  defineCommand(`type ${text}`, isAlwaysEnabled, (model, _, session) => {
    session.editor.text.value = text;
    getDraft(session).value = text;
    if (model.isInTour) return;
    model.database.text = text;
    model.session.draft = text;
  });

const buildHistoryCommand = (direction) =>
  defineCommand(direction, isAlwaysEnabled, async (model, _, session) => {
    const step = model.isInTour ? undefined : model.session[direction].pop();
    expect((await applyHistoryStep(session, direction))?.en).toBe(step?.name);
    if (!step) return;
    model.session[direction === "undo" ? "redo" : "undo"].push({ name: step.name, contents: model.database.contents });
    model.database.contents = step.contents;
  });

const startTourCommand = defineCommand("start a tour", isAlwaysEnabled, async (model, { stack }) => {
  await runTour(stack, "splits", { title: "Split", openDatabase: open });
  expect(stack.top.value.currentTable.value.name).toBe("Readings");
  expect(stack.top.value.results.history.value).toHaveLength(1);
  model.isInTour = true;
});

const leaveTourCommand = defineCommand(
  "leave the tour",
  (model) => model.isInTour,
  async (model, { stack }, session) => {
    await stack.pop();
    await session.database.value.closed;
    model.isInTour = false;
  },
);

const buildOpenCommand = (name) =>
  defineCommand(
    `open ${name}`,
    (model) => model.name !== name,
    async (model, page) => {
      await page.stack.open(() => page.connect(name));
      model.stored[ENDPOINT].text = model.database.text;
      model.open(name);
    },
  );

const reloadCommand = defineCommand("reload", isAlwaysEnabled, async (model, page) => {
  await page.unload();
  await page.load(model.name);
  model.stored[ENDPOINT].text = "";
  model.open(model.name);
});

const buildApplicationCommand = (id) =>
  defineCommand(
    `an application puts ${id}`,
    (model) => !model.stored[ENDPOINT].contents.ids.includes(id),
    async (model, page) => {
      await page.server.send("PutItem", JSON.stringify({ TableName: "Notes", Item: { id: { S: id } } }), "json");
      await page.stack.root.value.refresh();
      const database = model.stored[ENDPOINT];
      database.contents = { ...database.contents, ids: addIds(database.contents.ids, [id]) };
    },
  );

test("sessions agree with the model over run, edit, undo, redo, tour, switch, attach and reload", async () => {
  const id = fc.constantFrom("a", "b", "c", "d", "e");
  const commands = [
    fc.array(id, { minLength: 1, maxLength: 3 }).map(buildPutCommand),
    id.map(buildDeleteCommand),
    fc.constantFrom(scanCommand, editDesignCommand),
    id.map(buildTypeCommand),
    fc.constant(buildHistoryCommand("undo")),
    fc.constantFrom("undo", "redo").map(buildHistoryCommand),
    fc.constantFrom(startTourCommand, leaveTourCommand, leaveTourCommand, leaveTourCommand),
    fc.constantFrom(
      ...[...WORKSPACE_NAMES, ENDPOINT].map(buildOpenCommand),
      reloadCommand,
      ...["a", "b"].map(buildApplicationCommand),
    ),
  ];
  const property = fc.asyncProperty(fc.commands(commands, { maxCommands: 60, size: "max" }), async (sequence) => {
    const page = new Page();
    await page.start();
    try {
      await fc.asyncModelRun(() => ({ model: new Model(), real: page }), sequence);
    } finally {
      await page.stop();
    }
  });
  await fc.assert(property, { seed: 12, numRuns: Number(process.env.FUZZ_RUNS ?? 30) });
});
