import "../../ui/syntax.css";
import { useState } from "preact/hooks";
import { getErrorMessage, withUnthrottledCopy } from "../../../jsbridge/client/index.ts";
import { highlight, printCli } from "../../../jsbridge/commands/index.ts";
import type { TableMigration, TableMigrationPlan, TableSummary } from "../../../jsbridge/contract/index.ts";
import { renameTableInDesign } from "../../../jsbridge/design/index.ts";
import { fieldStrings } from "../../strings/field.ts";
import { nameStep } from "../../strings/steps.ts";
import { tableFormStrings } from "../../strings/table-form.ts";
import { uiStrings } from "../../strings/ui.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Card } from "../../ui/card.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { useHasInvalidField } from "../../ui/field-group.tsx";
import { Notice } from "../../ui/notice.tsx";
import { ProgressBar } from "../../ui/progress.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { useDebounced } from "../../ui/use-debounced.ts";
import { changeDesign } from "../session/actions.ts";
import { useSession } from "../session/hooks.ts";
import type { Session } from "../session/session.ts";
import { fetchUndoWarning } from "../workspaces/undo-warning.ts";
import { buildTableMigration, isComplete, type TableDraft } from "./draft.ts";

/** For a table with at most this many items, each plan is dry-run as the user types, to show errors early. */
const MAX_DRY_RUN_ITEMS = 5000;

async function fetchPlan(session: Session, migration: TableMigration): Promise<TableMigrationPlan> {
  const db = await session.waitForDatabase();
  return db.ask("planMigration", migration);
}

async function dryRunSteps(session: Session, steps: TableMigrationPlan["steps"]): Promise<void> {
  await withUnthrottledCopy(await session.waitForDatabase(), (copy) => copy.apply(steps));
}

/** A rebuild is not a DynamoDB request, so it is printed as the CreateTable request that production would need. */
function printSteps(steps: TableMigrationPlan["steps"]): string {
  const calls = steps.map((step) =>
    "rebuild" in step ? { operation: "CreateTable", request: step.definition } : step,
  );
  return calls.map((call) => printCli(call)).join("\n\n");
}

const isRebuild = (plan?: TableMigrationPlan) => plan !== undefined && plan.rebuildReasons.length > 0;

/** Whether `latest` rebuilds the table or recreates a GSI that `displayed` does not warn about. */
function needsNewWarning(latest: TableMigrationPlan, displayed: TableMigrationPlan): boolean {
  if (isRebuild(displayed)) return false;
  return isRebuild(latest) || latest.recreatedIndexes.some((name) => !displayed.recreatedIndexes.includes(name));
}

interface PlanCardProps {
  table?: TableSummary;
  draft: TableDraft;
  /** Called when the draft has been applied or cancelled. */
  onClose: () => void;
}

/** Shows the requests that apply `draft` and their consequences in production, with the button that sends them. */
export function PlanCard({ table, draft, onClose }: PlanCardProps) {
  const session = useSession();
  const t = useStrings(tableFormStrings);
  const ui = useStrings(uiStrings);
  const { correctFields } = useStrings(fieldStrings);
  const undoWarning = useAsync(() => table && fetchUndoWarning(session, table.name), [table, t]).value;
  const [isApplying, setIsApplying] = useState(false);
  const [applyFailure, setApplyFailure] = useState<{ migrationKey: string; error: unknown }>();

  const migration = buildTableMigration(table, draft);
  const migrationKey = JSON.stringify(migration);
  const hasInvalidField = useHasInvalidField();
  const canPlan = isComplete(draft) && !hasInvalidField;
  // The previous result stays on screen until the next one arrives. It is null if the draft was incomplete.
  const planning = useAsync(async () => (canPlan ? fetchPlan(session, migration) : null), [migrationKey, canPlan]);
  const plan = (canPlan && planning.value) || undefined;

  const debouncedPlan = useDebounced(plan);
  const isSmall = (table?.itemCount ?? 0) <= MAX_DRY_RUN_ITEMS;
  const dryRun = useAsync(
    () => (debouncedPlan && isSmall ? dryRunSteps(session, debouncedPlan.steps) : undefined),
    [debouncedPlan, table],
  );
  const planError = applyFailure?.migrationKey === migrationKey ? applyFailure.error : dryRun.error;
  const error = plan ? planError : planning.error;
  const text = plan ? printSteps(plan.steps) : "";

  /** `displayed` may lag behind the draft, so the draft is planned again. A new warning requires another click. */
  async function applyMigration(displayed: TableMigrationPlan) {
    const name = migration.requested.definition.TableName;
    setIsApplying(true);
    try {
      const latest = await fetchPlan(session, migration);
      if (needsNewWarning(latest, displayed)) return;
      const stepName = nameStep((t) => (table ? t.changeTable(table.name) : t.createTable(name)));
      await changeDesign(
        session,
        stepName,
        (design) => (table ? renameTableInDesign(design, table.name, name) : design),
        latest.steps,
      );
      session.selectedTableName.value = name;
      onClose();
    } catch (error) {
      setApplyFailure({ migrationKey, error });
    } finally {
      setIsApplying(false);
    }
  }

  // The buttons are in the card's header, so that they do not move when a notice appears or disappears.
  const actions = (
    <>
      {text && <CopyButton variant="quiet" text={text} />}
      <Button onClick={onClose}>{ui.cancel}</Button>
      <Button variant="primary" disabled={!text || isApplying} onClick={plan && (() => applyMigration(plan))}>
        {isRebuild(plan) ? t.rebuild : table ? t.update : t.create}
      </Button>
    </>
  );
  const showsIncomplete = !canPlan || planning.value === null;
  return (
    <Card class="table-plan" title={t.plan} actions={actions} flush>
      <div class="plan-notices stack">
        {plan && isRebuild(plan) && (
          <Notice tone="warning" title={t.migration}>
            {t.rebuildReason(plan.rebuildReasons.map((reason) => t.fixed[reason]))}
            {undoWarning && <p>{undoWarning}</p>}
          </Notice>
        )}
        {plan && plan.recreatedIndexes.length > 0 && (
          <Notice tone="warning">{t.recreated(plan.recreatedIndexes.join(", "))}</Notice>
        )}
        {error !== undefined && (
          <Notice tone="danger" title={t.rejected}>
            {getErrorMessage(error)}
          </Notice>
        )}
        {isApplying && !isSmall && <ProgressBar label={t.applying} />}
      </div>
      {text ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrollable region must be focusable
        <pre tabIndex={0}>
          {highlight(text).map(({ text, kind }, index) => (
            <span key={index} class={kind && `token-${kind}`}>
              {text}
            </span>
          ))}
        </pre>
      ) : (
        // Until the first plan arrives, a no-break space reserves the height of the message.
        <p class="empty">
          {plan ? t.unchanged : showsIncomplete ? (hasInvalidField ? correctFields : t.incomplete) : "\u00a0"}
        </p>
      )}
    </Card>
  );
}
