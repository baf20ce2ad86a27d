import { formatBytes } from "../../strings/format.ts";
import { partitionStrings } from "../../strings/partitions.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Notice } from "../../ui/notice.tsx";
import type { PaneViewModel } from "../common/view-model.ts";

/** DynamoDB's size limit for a partition, and for an item collection in a table with an LSI. */
export const DYNAMODB_LIMIT_BYTES = 10 * 1024 ** 3;

/** A notice that lists the `limits` that differ from DynamoDB's. */
export function ScaledNote({ limits }: Pick<PaneViewModel["status"], "limits">) {
  const t = useStrings(partitionStrings);
  const { partitionBytes, itemCollectionBytes, initialPartitions } = limits;
  const sentences = [
    partitionBytes !== DYNAMODB_LIMIT_BYTES && t.scaledPartition(formatBytes(partitionBytes)),
    itemCollectionBytes !== DYNAMODB_LIMIT_BYTES && t.scaledCollection(formatBytes(itemCollectionBytes)),
    initialPartitions > 0 && t.scaledCount(initialPartitions),
  ];
  return (
    <Notice tone="neutral">
      <b>{t.scaled}</b> {sentences.filter(Boolean).join(" ")}
    </Notice>
  );
}
