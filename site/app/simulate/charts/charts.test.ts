import { expect, test } from "vitest";
import { formatElapsedTime } from "./format.ts";
import { roundAxisMax } from "./geometry.ts";
import { buildCellsPath, buildHeatMapRows } from "./heat-map-rows.ts";

const timeline = { seconds: 40, frameSeconds: 10 };
const zeros = [0, 0, 0, 0];
const createPartition = (id, writes, splitTime, throttled = zeros) => ({
  id,
  split: splitTime === undefined ? undefined : { at: splitTime },
  units: [zeros, writes],
  throttled: [zeros, throttled],
});

test("before its split, a partition shows the values of the one that contained its keys", () => {
  const partitions = [
    createPartition("P1", [1000, 500, 500, 100], undefined, [9, 0, 0, 0]),
    createPartition("P3", [0, 0, 0, 400], 30),
    createPartition("P2", [0, 200, 200, 200], 10),
  ];
  const rows = buildHeatMapRows(timeline, partitions, 1, 1000);
  expect(rows.map(({ utilization }) => utilization)).toEqual([
    [1, 0.5, 0.5, 0.1],
    [1, 0.5, 0.5, 0.4],
    [1, 0.2, 0.2, 0.2],
  ]);
  expect(rows.map(({ throttled }) => throttled.lastIndexOf(true))).toEqual([0, 0, 0]);
});

test("many partitions are grouped into rows that show their maximum utilization", () => {
  const partitions = Array.from({ length: 1024 }, (_, index) =>
    createPartition(`P${index}`, index === 517 ? [1000, 0, 0, 0] : zeros),
  );
  const rows = buildHeatMapRows(timeline, partitions, 1, 1000);
  expect(rows).toHaveLength(64);
  expect(rows.findIndex(({ utilization }) => utilization[0] === 1)).toBe(32);
});

test("adjacent cells form one rectangle", () => {
  const rows = buildHeatMapRows(timeline, [createPartition("P1", [1, 1, 0, 1])], 1, 1);
  expect(buildCellsPath(timeline, rows, (row, frame) => row.utilization[frame] > 0)).toBe(
    "M0 0H0.5V1H0ZM0.75 0H1V1H0.75Z",
  );
});

test("axis labels are formatted times and round numbers", () => {
  expect([0, 65, 3600, 86_400].map(formatElapsedTime)).toEqual(["0:00", "1:05", "1:00:00", "24:00:00"]);
  expect([0, 0.5, 225, 4000.3, 9000].map(roundAxisMax)).toEqual([1, 0.5, 300, 4000, 10_000]);
});
