import type { TableSummary } from "../../../jsbridge/contract/index.ts";
import type { ItemLocation } from "../../panes/common/view-model.ts";
import { itemStrings } from "../../strings/items.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Icon } from "../../ui/icon.tsx";
import { lazy } from "../../ui/lazy.tsx";
import type { ItemAction } from "../items/writes.ts";
import { defineDraft, useSession } from "../session/hooks.ts";
import type { Session } from "../session/session.ts";

const ItemDialog = lazy(async () => (await import("../items/item-dialog.tsx")).ItemDialog);
const GenerateDialog = lazy(async () => (await import("../generate/generate-dialog.tsx")).GenerateDialog);

/** The open item dialog. This is not row state, because a write can remove its row while the dialog is still open. */
const useItemDialog = defineDraft<
  { verb: ItemAction | "generate"; table: string; itemLocation?: ItemLocation } | undefined
>();

/** Returns the table called `name`. An out-of-date result can name a table that no longer exists. */
function findTable(session: Session, name?: string): TableSummary | undefined {
  return session.tables.value.find((table) => table.name === name);
}

const icons = { edit: "edit", duplicate: "copy", delete: "trash" } as const;

/** The Edit, Duplicate and Delete buttons of a grid row. `ItemToolbar` must be mounted, as it renders their dialog. */
export function RowButtons({ table, index, partition, position }: ItemLocation) {
  const session = useSession();
  const t = useStrings(itemStrings);
  const [, openDialog] = useItemDialog(() => undefined);
  if (!findTable(session, table)) return null;
  const itemLocation = { table, index, partition, position };
  return (
    <>
      {(["edit", "duplicate", "delete"] as const).map((verb) => (
        <Button
          key={verb}
          small
          variant="quiet"
          ignoresDoubleClick
          aria-label={t.title[verb]}
          title={t.title[verb]}
          onClick={() => openDialog({ verb, table, itemLocation })}
        >
          <Icon name={icons[verb]} />
        </Button>
      ))}
    </>
  );
}

function ActiveDialog() {
  const session = useSession();
  const [dialog, , closeDialog] = useItemDialog(() => undefined);
  const table = findTable(session, dialog?.table);
  if (!dialog || !table) return null;
  const { verb, itemLocation } = dialog;
  if (verb === "generate") return <GenerateDialog table={table} onClose={closeDialog} />;
  return <ItemDialog verb={verb} table={table} itemLocation={itemLocation} onClose={closeDialog} />;
}

/** The Add and Generate buttons for the table that the Results pane shows, in its header. */
export function ItemToolbar() {
  const session = useSession();
  const t = useStrings(itemStrings);
  const [, openDialog] = useItemDialog(() => undefined);
  const { outcome, tables } = session.results.gridViewModel.value ?? {};
  // If the accessed table has been deleted, `tables` falls back to another one, which the grid does not show.
  const table = outcome?.trace.partitions[0]?.table ?? tables?.[0]?.layout.table.name;
  if (!table || !findTable(session, table)) return <ActiveDialog />;
  return (
    <>
      <Button small onClick={() => openDialog({ verb: "add", table })}>
        <Icon name="plus" />
        {t.title.add}
      </Button>
      <Button small aria-label={t.generateItems} onClick={() => openDialog({ verb: "generate", table })}>
        {t.generate}
      </Button>
      <ActiveDialog />
    </>
  );
}
