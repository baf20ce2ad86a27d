// Compares `db.call` with dynalite in one process. Both take and return JavaScript objects, with no HTTP.
import { createRequire } from "node:module";
import { open } from "../dist/package/node/index.js";
import { compareClients } from "./compare.mjs";
import { printComparison } from "./report.mjs";
import { createWorkloads } from "./workload.mjs";

const require = createRequire(import.meta.url);

/** Returns a client that runs dynalite's validation and action modules, as its server does for each request. */
function createDynaliteClient() {
  const validations = require("dynalite/validations");
  const store = require("dynalite/db").create({ createTableMs: 0, deleteTableMs: 0 });
  const modulesByOperation = {};
  return (operation, request) => {
    const file = validations.toLowerFirst(operation);
    modulesByOperation[operation] ??= [require(`dynalite/validations/${file}`), require(`dynalite/actions/${file}`)];
    const [rules, runAction] = modulesByOperation[operation];
    const checkedRequest = validations.checkTypes(request, rules.types);
    validations.checkValidations(checkedRequest, rules.types, rules.custom, store);
    return new Promise((resolve, reject) =>
      runAction(store, checkedRequest, (error, response) => (error ? reject(error) : resolve(response))),
    );
  };
}

export async function runBenchmark({ quick }) {
  const results = {};
  for (const workload of createWorkloads(quick)) {
    const db = await open();
    results[workload.label] = await compareClients(workload, [
      (operation, request) => db.call(operation, request),
      createDynaliteClient(),
    ]);
    await db.close();
  }
  printComparison("db.call in Node.js: times faster than dynalite", results);
}
