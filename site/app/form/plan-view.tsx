import { printCli } from "../../../jsbridge/commands/index.ts";
import type { Plan, TableSummary } from "../../../jsbridge/contract/index.ts";
import { type FormStrings, formStrings } from "../../strings/form.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { RequestText } from "../items/fields.tsx";
import type { FormValues } from "./form-values.ts";

interface PlanViewProps {
  plan: Plan;
  table: TableSummary;
  formValues: FormValues;
  /** `undefined` lets the planner choose. */
  onUseIndex: (index: string | undefined) => void;
}

const joinNames = (names: string[]) => names.join(", ");

function describeAccessPath({ plan, table, formValues }: PlanViewProps, t: FormStrings): string {
  const index = table.indexes.find(({ name }) => name === plan.index);
  const sourceName = index ? t.indexNamed(index.kind, index.name) : table.name;
  if (plan.call.operation === "GetItem") return t.lookup(joinNames(plan.keyed));
  if (plan.call.operation === "Query") return t.query(joinNames(plan.keyed), sourceName);
  const candidates = formValues.index === undefined ? [table, ...table.indexes] : [index ?? table];
  const keys = new Set(candidates.map(({ partitionKey }) => partitionKey.map(({ name }) => name).join(" + ")));
  return `${t.scan(sourceName)} ${plan.obstacles.length === 0 ? t.couldQuery([...keys]) : ""}`;
}

/** Shows the operation that the planner chose, the reasons, the indexes that it rejected, and the request. */
export function PlanView(props: PlanViewProps) {
  const { plan, table, formValues, onUseIndex } = props;
  const t = useStrings(formStrings);
  const { call, filtered, assumes, obstacles, omissions } = plan;
  const inheritedOptions = formValues.inheritedOptions.map((option) => t.inheritedOptions[option]);
  const notes = [
    filtered.length > 0 && t.filtered(joinNames(filtered)),
    filtered.length > 0 && formValues.limit && t.limitCountsReads,
    assumes.length > 0 && t.assumes(plan.index, joinNames(assumes)),
    formValues.orderBy && !plan.ordered && t.unordered(formValues.orderBy),
    inheritedOptions.length > 0 && t.inherited(inheritedOptions),
  ];
  return (
    <>
      <div class="form-reason" role="status">
        <Badge tone={call.operation === "Scan" ? "warning" : "success"}>{call.operation}</Badge>
        <p>
          {describeAccessPath(props, t)} <span class="muted">{notes.filter(Boolean).join(" ")}</span>
        </p>
      </div>
      {omissions && (
        <Notice
          tone="warning"
          actions={
            <Button small onClick={() => onUseIndex(undefined)}>
              {t.searchEverything}
            </Button>
          }
        >
          {omissions.itemsWithout.length > 0 && t.omitsItems(plan.index, omissions.itemsWithout)}{" "}
          {omissions.attributes && t.omitsAttributes(plan.index)}
        </Notice>
      )}
      {obstacles.map(({ index, why, attribute }) => (
        <p key={index} class="muted row">
          {t.indexRejection[why](index || table.name, attribute)}
          {(why === "sparse" || why === "projection") && formValues.index === undefined && (
            <Button small onClick={() => onUseIndex(index)}>
              {t.useAnyway(index)}
            </Button>
          )}
        </p>
      ))}
      <RequestText label={t.built} text={printCli(call)} />
    </>
  );
}
