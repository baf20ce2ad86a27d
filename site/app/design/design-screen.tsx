import "./design.css";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { TableSummary } from "../../../jsbridge/contract/index.ts";
import { designStrings } from "../../strings/design.ts";
import { exploreStrings } from "../../strings/explore.ts";
import { formatNumber } from "../../strings/format.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { FieldGroup } from "../../ui/field-group.tsx";
import { SidebarRow, SidebarSection } from "../../ui/sidebar-section.tsx";
import { DesignAdvice } from "../advice/design-advice.tsx";
import { startImport } from "../files/file-buttons.tsx";
import { getPatternCalls } from "../patterns/calls.ts";
import { PatternsCard } from "../patterns/patterns-card.tsx";
import { useSession } from "../session/hooks.ts";
import { formatRoute, navigate, route } from "../state/route.ts";
import { sessions } from "../state/sessions.ts";
import { CollectionsCard } from "./collections-card.tsx";
import { EntitiesCard } from "./entities-card.tsx";
import { SchemaCard } from "./schema-card.tsx";
import { getDraftKey, TableForm } from "./table-form.tsx";

/** The engine uses this many entities of a table. */
const MAX_ENTITIES = 200;

interface DesignScreenProps {
  /** What `#/design/propose` shows. The caller supplies it, because it imports from this directory. */
  proposeScreen: ComponentChildren;
}

/** `#/design` shows the current table, `#/design/edit` edits it, and `#/design/new` creates a table. */
export function DesignScreen(props: DesignScreenProps) {
  const session = useSession();
  return (
    <div class="design">
      <TableList />
      <div class="design-main">{session.database.value ? <DesignContent {...props} /> : <StartupStatus />}</div>
    </div>
  );
}

function StartupStatus() {
  const t = useStrings(exploreStrings);
  return sessions.openFailure.value ? null : (
    <p class="empty" role="status">
      {t.starting}
    </p>
  );
}

function DesignContent({ proposeScreen }: DesignScreenProps) {
  const session = useSession();
  const { path, params } = route.value;
  const table = session.currentTable.value;
  if (path === "new")
    return (
      <FieldGroup>
        <TableForm key="new" />
      </FieldGroup>
    );
  if (path === "propose") return <>{proposeScreen}</>;
  if (!table) return <Welcome />;
  if (path !== "edit") return <TableOverview key={table.name} table={table} />;
  return (
    <FieldGroup>
      <TableForm
        key={getDraftKey(table)}
        table={table}
        newIndexKind={params.get("add") === "GSI" ? "GSI" : undefined}
      />
    </FieldGroup>
  );
}

function TableList() {
  const session = useSession();
  const t = useStrings(designStrings);
  const isCreating = ["new", "propose"].includes(route.value.path);
  const newTableLink = (
    <a class="sidebar-action" href={formatRoute("design", "new")}>
      {t.newTable}
    </a>
  );
  function selectTable(name: string) {
    session.selectedTableName.value = name;
    navigate("design");
  }
  return (
    <aside class="design-tables" aria-label={t.tables}>
      <SidebarSection title={t.tables} action={newTableLink}>
        {session.tables.value.map((table) => (
          <SidebarRow
            key={table.name}
            label={table.name}
            aside={formatNumber(table.itemCount)}
            current={!isCreating && table === session.currentTable.value}
            onClick={() => selectTable(table.name)}
          />
        ))}
      </SidebarSection>
      {route.value.path !== "propose" && (
        <Button class="design-propose" onClick={() => navigate("design", "propose")}>
          {t.propose}
        </Button>
      )}
    </aside>
  );
}

function TableOverview({ table }: { table: TableSummary }) {
  const session = useSession();
  const { entities: all } = session.design.value;
  const entities = useMemo(
    () => all.filter((entity) => entity.table === table.name).slice(0, MAX_ENTITIES),
    [all, table.name],
  );
  return (
    <div class="stack">
      <SchemaCard table={table} />
      <div class="patterns-and-advice">
        <PatternsCard table={table} />
        <DesignAdvice table={table.name} calls={getPatternCalls(session).value} />
      </div>
      <EntitiesCard table={table} entities={entities} />
      <CollectionsCard table={table} entities={entities} />
    </div>
  );
}

function Welcome() {
  const session = useSession();
  const t = useStrings(designStrings);
  return (
    <div class="stack">
      <div class="card design-welcome">
        <h2>{t.welcome}</h2>
        <p class="muted">{t.welcomeText}</p>
        <div class="row">
          <Button variant="primary" onClick={() => navigate("design", "new")}>
            {t.createTable}
          </Button>
          <Button onClick={() => navigate("design", "propose")}>{t.proposeFromQueries}</Button>
          <Button onClick={() => startImport(session)}>{t.importFile}</Button>
        </div>
      </div>
      {session.design.value.patterns.length > 0 && <PatternsCard />}
    </div>
  );
}
