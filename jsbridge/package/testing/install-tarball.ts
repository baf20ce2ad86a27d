import { cp, mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { projectDirectory, runCommand } from "./commands.ts";

/** Vitest's global setup: packs the package, and installs it beside a copy of testdata/ and of the example projects. */
export default async function installTarball({ provide }) {
  const temporaryDirectory = await mkdtemp(join(tmpdir(), "dynascope-"));
  const appDirectory = join(temporaryDirectory, "app");
  const packArgs = ["pack", "--ignore-scripts", "--pack-destination", temporaryDirectory];
  const packOutput = await runCommand(projectDirectory, "npm", packArgs);
  const tarball = join(temporaryDirectory, packOutput.trim().split("\n").at(-1));

  await cp(join(import.meta.dirname, "../testdata"), appDirectory, { recursive: true });
  for (const example of ["examples/vitest", "examples/jest"]) {
    const filter = (path) => !path.endsWith("node_modules");
    await cp(join(projectDirectory, example), join(appDirectory, example), { recursive: true, filter });
  }
  await writeFile(join(appDirectory, "package.json"), '{ "type": "module" }');
  const environmentWithoutGo = { ...process.env, PATH: `${dirname(process.execPath)}:/bin` };
  await runCommand(appDirectory, "npm", ["install", "--offline", "--no-audit", tarball], environmentWithoutGo);
  // Link the packages that a user would also install into a parent directory, where module resolution finds them.
  await mkdir(join(temporaryDirectory, "node_modules"));
  for (const name of ["@aws-sdk", "@jest", "@types", "expect", "vitest"]) {
    await symlink(join(projectDirectory, "node_modules", name), join(temporaryDirectory, "node_modules", name));
  }

  provide("tarball", tarball);
  provide("appDirectory", appDirectory);
  return () => rm(temporaryDirectory, { recursive: true, force: true });
}
