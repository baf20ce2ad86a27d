// Prints results as Markdown tables.

export function printTable(title, header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  console.log([`\n## ${title}\n`, ...lines].join("\n"));
}

/** Formats `value` with three significant digits, or two if it is below 10. */
export function formatNumber(value) {
  return Number(value.toPrecision(value < 10 ? 2 : 3)).toLocaleString("en");
}

/** `results` maps a workload's label to the result of `compareClients`, with Dynascope as the first client. */
export function printComparison(title, results) {
  const rows = Object.entries(results).map(([label, timesByOperation]) => {
    const times = Object.values(timesByOperation);
    const speedups = times.map(([ownTime, peerTime]) => peerTime / ownTime);
    const cells = times.map(([ownTime], i) => `${speedups[i].toFixed(1)}× (${formatNumber(ownTime)} µs)`);
    const geometricMean = speedups.reduce((a, b) => a * b) ** (1 / speedups.length);
    return [label, ...cells, `${geometricMean.toFixed(1)}×`];
  });
  printTable(title, ["Data", ...Object.keys(Object.values(results)[0]), "Geometric mean"], rows);
}
