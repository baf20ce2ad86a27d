// The entry point of `make bench [BENCH="in-process endpoint --quick"]`. It runs the named benchmarks, or all of them.
// Each is a module that exports `runBenchmark`, and runs in its own process: this script again, with --child.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { parseArgs } from "node:util";

const BENCHMARKS = [
  "size",
  "in-process",
  "recording",
  "vector-search",
  "endpoint",
  "native",
  "browser",
  "page",
  "snippets",
  "worker",
  "growth",
  "checkpoint",
  "entities",
  "proposal",
  "gigabyte",
  "release",
];

const { values: options, positionals: names } = parseArgs({
  options: { quick: { type: "boolean" }, child: { type: "boolean" } },
  allowPositionals: true,
});
const unknownName = names.find((name) => !BENCHMARKS.includes(name));
if (unknownName) throw new Error(`Unknown benchmark "${unknownName}". Expected one of: ${BENCHMARKS.join(", ")}.`);

if (options.child) {
  const { runBenchmark } = await import(`./${names[0]}.mjs`);
  await runBenchmark(options);
} else {
  console.log(`# Node.js ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
  for (const name of names.length > 0 ? names : BENCHMARKS) {
    execFileSync(process.execPath, [process.argv[1], name, "--child", ...(options.quick ? ["--quick"] : [])], {
      stdio: "inherit",
    });
  }
}
