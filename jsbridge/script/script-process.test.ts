import { expect, onTestFinished, test, vi } from "vitest";
import { processSandbox } from "../cli/index.ts";
import { open } from "../index.ts";
import { JAVASCRIPT_LIMITS, prepareJavaScript, runJavaScript, VariableStore } from "./index.ts";

/** Returns functions that prepare and run scripts in one sandbox, and the processes that it starts. The first is the compiler. */
async function createRunner() {
  const db = await open();
  const processes = [];
  const sandbox = {
    ...processSandbox,
    start(program, listener) {
      const started = { messages: [], process: undefined };
      const onMessage = (message) => {
        started.messages.push(message.type);
        listener.onMessage(message);
      };
      started.process = processSandbox.start(program, { ...listener, onMessage });
      vi.spyOn(started.process, "terminate");
      processes.push(started);
      return started.process;
    },
  };
  onTestFinished(() => {
    for (const { process } of processes) process.terminate();
    return db.close();
  });
  const options = { sandbox, variables: new VariableStore() };
  return {
    processes,
    prepare: (source) => prepareJavaScript(source, options),
    async run(source, overrides) {
      const { entries, error } = await runJavaScript(db, source, { ...options, ...overrides });
      return error ?? entries.map((entry) => entry.text ?? entry.outcome.operation);
    },
  };
}

const waitUntil = (condition) => vi.waitUntil(condition, { timeout: 20_000, interval: 10 });

test("a prepared script is executed only by a run, and each run has a realm of its own", async () => {
  const { processes, prepare, run } = await createRunner();
  const source =
    "globalThis.runCount = (globalThis.runCount ?? 0) + 1; console.log(runCount); await client.listTables({});";
  prepare(source);
  await waitUntil(() => processes.length === 2);
  expect(await run(source)).toEqual(["1", "ListTables"]);
  expect(processes).toHaveLength(2);
  expect(await run(source)).toEqual(["1", "ListTables"]);
  expect(processes).toHaveLength(3);
  expect(processes[1].messages).toEqual(processes[2].messages);
});

test("a run does not use a process that was prepared for other source or other variables", async () => {
  const { processes, prepare, run } = await createRunner();
  prepare("const size = 1;");
  await waitUntil(() => processes.length === 2);
  await run("const size = 2;");
  expect(processes[1].process.terminate).toHaveBeenCalledOnce();
  const source = "console.log(size);";
  prepare(source);
  await waitUntil(() => processes.length === 4);
  const variables = new VariableStore();
  variables.update([["size", "return 3"]]);
  expect(await run(source, { variables })).toEqual(["3"]);
});

test("a syntax error in a prepared script is reported by its run, and the compiler is kept", async () => {
  const { processes, prepare, run } = await createRunner();
  prepare("\nconst = 1;");
  await waitUntil(() => processes[0]?.messages.length);
  expect(await run("\nconst = 1;")).toMatchObject({ name: "SyntaxError", line: 2 });
  expect(processes).toHaveLength(1);
});

test("a prepared process is terminated at the time limit of a run", async () => {
  const { processes, prepare } = await createRunner();
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());
  prepare("console.log(1);");
  const [expire] = timers.mock.calls.find(([, delayMs]) => delayMs === JAVASCRIPT_LIMITS.seconds * 1000);
  await waitUntil(() => processes.length === 2);
  expire();
  expect(processes[1].process.terminate).toHaveBeenCalledOnce();
});
