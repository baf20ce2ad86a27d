import type { PartitionReport } from "../../../../jsbridge/contract/index.ts";
import { countFrames, getFrameX, roundCoordinate, type Timeline } from "./geometry.ts";

/** 0 for reads and 1 for writes, as in `ByUse`. */
export type CapacityKind = 0 | 1;

/** The utilization, as a fraction of the partition limit, above which each colour starts. */
export const COLOUR_THRESHOLDS = [0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95];

const MAX_ROWS = 64;

export interface HeatMapRow {
  id: string;
  /** The time in seconds at which a split created the partition, or 0 if it existed from the start. */
  splitTime: number;
  /** For each frame: the fraction of the partition limit that was consumed, and whether any request was throttled. */
  utilization: number[];
  throttled: boolean[];
}

/**
 * Returns one row for each partition. Above MAX_ROWS partitions, a row covers several adjacent ones and shows their
 * maximum. Before its split, a partition shows the values of the partition that contained its keys.
 */
export function buildHeatMapRows(
  timeline: Timeline,
  partitions: PartitionReport[],
  capacityKind: CapacityKind,
  limit: number,
): HeatMapRow[] {
  const frameTotal = countFrames(timeline);
  const partitionsPerRow = Math.ceil(partitions.length / MAX_ROWS);
  const rows: HeatMapRow[] = [];
  // For each frame, the partition that contains the current partition's keys.
  const owners: PartitionReport[] = [];
  for (const [index, partition] of partitions.entries()) {
    const splitTime = partition.split?.at ?? 0;
    if (index % partitionsPerRow === 0) {
      rows.push({
        id: partition.id,
        splitTime,
        utilization: Array(frameTotal).fill(0),
        throttled: Array(frameTotal).fill(false),
      });
    }
    const row = rows.at(-1) as HeatMapRow;
    owners.length = frameTotal;
    owners.fill(partition, Math.floor(splitTime / timeline.frameSeconds));
    for (const [frame, owner] of owners.entries()) {
      row.utilization[frame] = Math.max(row.utilization[frame] ?? 0, (owner.units[capacityKind][frame] ?? 0) / limit);
      row.throttled[frame] ||= (owner.throttled[capacityKind][frame] ?? 0) > 0;
    }
  }
  return rows;
}

export const getColourIndex = (utilization: number) =>
  COLOUR_THRESHOLDS.findLastIndex((threshold) => utilization > threshold);

/** Returns an SVG path that covers every cell for which `includesCell` is true. Adjacent cells form one rectangle. */
export function buildCellsPath(
  timeline: Timeline,
  rows: HeatMapRow[],
  includesCell: (row: HeatMapRow, frame: number) => boolean,
): string {
  let path = "";
  for (const [index, row] of rows.entries()) {
    const top = roundCoordinate(index / rows.length);
    const bottom = roundCoordinate((index + 1) / rows.length);
    for (let frame = 0; frame < row.utilization.length; frame++) {
      const startFrame = frame;
      while (frame < row.utilization.length && includesCell(row, frame)) frame++;
      if (frame === startFrame) continue;
      const left = getFrameX(timeline, startFrame);
      path += `M${left} ${top}H${getFrameX(timeline, frame)}V${bottom}H${left}Z`;
    }
  }
  return path;
}
