import { useState } from "preact/hooks";
import type { FaultKind } from "../../../jsbridge/contract/index.ts";
import { faultStrings } from "../../strings/faults.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { NumberField, Select } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { useSubmit } from "../../ui/use-submit.ts";
import { defineDraft, useSession } from "../session/hooks.ts";

const MAX_COUNT = 1_000_000;

/** An empty `operation` or `table` stands for any, and a `count` of 0 for a fault that lasts until it is cleared. */
interface FaultDraft {
  error: FaultKind;
  operation: string;
  table: string;
  count: number;
}

const useFaultDraft = defineDraft<FaultDraft>();

const toOption = <Value extends string>(value: Value) => ({ value, label: value });

/** Injects a fault into the session's database. */
export function FaultForm() {
  const session = useSession();
  const t = useStrings(faultStrings);
  const [draft, setDraft] = useFaultDraft(() => ({ error: "Throttling", operation: "", table: "", count: 1 }));
  const [failure, setFailure] = useState<string>();
  const db = session.database.value;
  const { value: choices = [] } = useAsync(() => db?.ask("listFaultChoices", {}), [db]);
  const operations = choices.find(({ error }) => error === draft.error)?.operations ?? [];
  const tableNames = session.tables.value.map(({ name }) => name);
  // The draft's operation may not suit another kind of fault, and its table may have been deleted.
  const operation = operations.includes(draft.operation) ? draft.operation : "";
  const table = tableNames.includes(draft.table) ? draft.table : "";
  const updateDraft = (change: Partial<FaultDraft>) => setDraft({ ...draft, ...change });

  const [handleSubmit] = useSubmit(async () => {
    const fault = { error: draft.error, operation, table, count: draft.count || Number.POSITIVE_INFINITY };
    setFailure(undefined);
    await session
      .dispatch({ undoable: false, run: (database) => database.injectFault(fault) })
      .catch((error: Error) => setFailure(error.message));
  });

  return (
    <form class="fault-form" aria-label={t.title} onSubmit={handleSubmit}>
      <Select
        class="fault-form-wide"
        label={t.title}
        hint={t.hint[draft.error]}
        value={draft.error}
        options={choices.map(({ error }) => toOption(error))}
        onChange={(error) => updateDraft({ error })}
      />
      <Select
        label={t.operation}
        value={operation}
        options={[{ value: "", label: t.anyOperation }, ...operations.map(toOption)]}
        onChange={(value) => updateDraft({ operation: value })}
      />
      <Select
        label={t.table}
        value={table}
        options={[{ value: "", label: t.anyTable }, ...tableNames.map(toOption)]}
        onChange={(value) => updateDraft({ table: value })}
      />
      <NumberField
        label={t.count}
        min={0}
        max={MAX_COUNT}
        zeroPlaceholder={t.untilCleared}
        value={draft.count}
        onChange={(count) => updateDraft({ count })}
      />
      <Button type="submit" variant="primary">
        {t.inject}
      </Button>
      {failure && (
        <div class="fault-form-wide">
          <Notice tone="danger">{failure}</Notice>
        </div>
      )}
    </form>
  );
}
