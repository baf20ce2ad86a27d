import type { ComponentChildren } from "preact";
import type { Bill, BillLine } from "../../../../jsbridge/contract/index.ts";
import { costStrings } from "../../../strings/cost.ts";
import { formatBytes, formatNumber, formatUnits } from "../../../strings/format.ts";
import { formatDollars, formatPrice } from "../../../strings/format-dollars.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { Badge, IndexBadge } from "../../../ui/badge.tsx";
import { BILLING_PLANS } from "./plan-bars.tsx";

interface CostTableProps {
  label: string;
  columns: string[];
  /** The indexes of the columns that are hidden on a narrow screen. */
  secondaryColumns: number[];
  rows: { name: ComponentChildren; cells: ComponentChildren[]; total?: boolean }[];
}

function CostTable({ label, columns, secondaryColumns, rows }: CostTableProps) {
  const getCellClass = (column: number) => (secondaryColumns.includes(column) ? "number secondary" : "number");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section class="bill-table" aria-label={label} tabIndex={0}>
      <table class="table">
        <thead>
          <tr>
            <th>{label}</th>
            {columns.map((column, index) => (
              <th key={column} class={getCellClass(index)}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ name, cells, total }, index) => (
            <tr key={index} class={total ? "bill-total" : undefined}>
              <th scope="row">{name}</th>
              {cells.map((cell, column) => (
                <td key={column} class={getCellClass(column)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function LineName({ line: { kind, table, index, infrequentAccess } }: { line: BillLine }) {
  if (!kind)
    return (
      <>
        {table} {infrequentAccess && <Badge>Standard-IA</Badge>}
      </>
    );
  return (
    <span class="bill-index">
      <IndexBadge kind={kind} /> {index}
    </span>
  );
}

/** The bill by table and index. Each billing plan has a column, and the storage cost is added to all of them. */
export function LinesTable({ bill: { lines, storage, freeTier, total } }: { bill: Bill }) {
  const t = useStrings(costStrings);
  const emptyCells = ["", "", ""];
  const rows = lines.map((line) => ({
    name: <LineName line={line} />,
    cells: [
      formatUnits(line),
      formatBytes(line.bytes),
      formatDollars(line.storage),
      ...BILLING_PLANS.map((plan) =>
        line.kind === "LSI" && plan !== "onDemand" ? (
          <span key={plan} class="muted">
            {t.inTable}
          </span>
        ) : (
          formatDollars(line.throughput[plan])
        ),
      ),
    ],
  }));
  const freeTierRow = {
    name: t.freeTier,
    cells: [...emptyCells, ...BILLING_PLANS.map((plan) => `−${formatDollars(freeTier[plan])}`)],
  };
  return (
    <CostTable
      label={t.byTable}
      secondaryColumns={[0, 1, 2]}
      columns={[t.unitsPerSecond, t.size, t.storage, ...BILLING_PLANS.map((plan) => t.plan[plan])]}
      rows={[
        ...rows,
        { name: t.storage, cells: [...emptyCells, ...BILLING_PLANS.map(() => formatDollars(storage))] },
        ...(freeTier.fixed > 0 ? [freeTierRow] : []),
        {
          name: t.total,
          cells: [...emptyCells, ...BILLING_PLANS.map((plan) => formatDollars(total[plan]))],
          total: true,
        },
      ]}
    />
  );
}

export function RequestsTable({ bill: { requests } }: { bill: Bill }) {
  const t = useStrings(costStrings);
  if (requests.length === 0) return null;
  const rows = requests.map((request) => ({
    name: (
      <>
        {request.name} {request.estimated && <Badge tone="warning">{t.estimate}</Badge>}{" "}
        {request.failure && (
          <Badge tone="danger" title={request.failure}>
            {t.fails}
          </Badge>
        )}
      </>
    ),
    cells: [
      formatNumber(request.perSecond, 3),
      formatUnits(request),
      formatPrice(request.each * 1e6),
      formatDollars(request.monthly),
    ],
  }));
  return (
    <CostTable
      label={t.byRequest}
      secondaryColumns={[2]}
      columns={[t.meanRate, t.unitsEach, t.perMillion, t.monthOnDemand]}
      rows={rows}
    />
  );
}
