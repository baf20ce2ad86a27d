import { costStrings } from "../../../strings/cost.ts";
import { nameStep } from "../../../strings/steps.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { NumberField } from "../../../ui/field.tsx";
import { useSession } from "../../session/hooks.ts";
import type { Session } from "../../session/session.ts";
import { getDesignEditor } from "../common/design-editor.ts";

export const COUNT_RANGE = { min: 0, max: 1e13 };

export function getProductionCount(session: Session, table: string): number {
  const counts = getDesignEditor(session).design.value.productionItemCounts;
  return Object.hasOwn(counts, table) ? (counts[table] ?? 0) : 0;
}

export function setProductionCount(session: Session, table: string, count: number): void {
  void getDesignEditor(session).edit(
    nameStep((t) => t.setProductionCount(table)),
    (current) => {
      const others = Object.entries(current.productionItemCounts).filter(([name]) => name !== table);
      return { ...current, productionItemCounts: Object.fromEntries(count ? [...others, [table, count]] : others) };
    },
  );
}

export function ProductionCountField({ table, empty }: { table: string; empty?: boolean }) {
  const session = useSession();
  const t = useStrings(costStrings);
  const count = getProductionCount(session, table);
  return (
    <NumberField
      label={t.productionItems(table)}
      hint={empty ? t.needsItems : count === 0 ? t.currentItemCountHint : undefined}
      value={count}
      {...COUNT_RANGE}
      onChange={(next) => setProductionCount(session, table, next)}
    />
  );
}
