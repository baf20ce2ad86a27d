import { h } from "preact";
import { renderToString } from "preact-render-to-string";
import { onTestFinished } from "vitest";
import { loadWorkspace } from "../../../jsbridge/files/index.ts";
import { open } from "../../../jsbridge/index.ts";
import { loadSample } from "../../../jsbridge/samples/index.ts";
import { CapacityPane, loadViewModel, PartitionsPane, ResultsPane } from "../index.ts";
import { buildPartitionMapModels } from "../partitions/card-model.ts";

/** Opens a database with a manual clock and the named `samples`, and closes it when the test finishes. */
export async function openWithSamples(samples, settings = {}) {
  const db = await open({ clock: "manual", ...settings });
  onTestFinished(() => db.close());
  for (const name of samples) await loadWorkspace(db, await loadSample(name));
  return db;
}

const extractText = (html) =>
  html
    .replace(/<[^>]*>/g, " ")
    .replace(/\s+/g, " ")
    .trim();

/** Runs `script` and renders its last outcome as `dynascope render` does: from JSON, with no database. */
export async function renderScript(db, script) {
  const outcomes = await db.run(script);
  const viewModel = JSON.parse(JSON.stringify(await loadViewModel(db, outcomes.at(-1))));
  const commands = { outcomes, shown: outcomes.length - 1 };
  const html = {
    results: renderToString(h(ResultsPane, { viewModel, commands, isStatic: true })),
    partitions: renderToString(h(PartitionsPane, { viewModel })),
    capacity: renderToString(h(CapacityPane, { viewModel })),
  };
  return {
    viewModel,
    html: Object.values(html).join(""),
    results: extractText(html.results),
    partitions: extractText(html.partitions),
    capacity: extractText(html.capacity),
    /** Every marked chip, as "P3 ByAmount U001/300 removed". */
    marks: buildPartitionMapModels(viewModel).flatMap(({ cards }) =>
      cards.flatMap(({ partition, sections }) =>
        sections.flatMap(({ indexInfo, rows }) =>
          rows.flatMap((row) =>
            row.chips
              .filter(({ mark }) => mark !== "untouched")
              .map(
                ({ label, mark }) => `${partition.id} ${indexInfo.summary.name} ${row.label ?? ""}/${label} ${mark}`,
              ),
          ),
        ),
      ),
    ),
  };
}

/** Runs and renders the request `example` of the sample `name`. */
export async function renderExample(name, example) {
  const { examples } = await loadSample(name);
  return renderScript(await openWithSamples([name]), examples[example].text);
}
