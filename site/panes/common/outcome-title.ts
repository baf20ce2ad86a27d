import type { Outcome } from "../../../jsbridge/client/index.ts";
import { listTableNames } from "./load-view-model.ts";

/** Formats the operation (or PartiQL verb) and its index or tables, such as "Query ByDate" or "PutItem Orders". */
export function formatOutcomeTitle(outcome: Outcome): string {
  const { operation, request, trace } = outcome;
  const index = trace.method !== "write" && trace.partitions.find((visit) => visit.index)?.index;
  const statementKeyword = operation === "ExecuteStatement" && /^\s*(\w{6})\b/.exec(String(request.Statement))?.[1];
  const target = index || request.IndexName || listTableNames(outcome).join(", ");
  return `${statementKeyword ? statementKeyword.toUpperCase() : operation} ${target}`.trim();
}
