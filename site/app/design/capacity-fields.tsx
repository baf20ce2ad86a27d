import type { BillingMode } from "../../../jsbridge/contract/index.ts";
import { MAX_CAPACITY_UNITS } from "../../simulation/limits.ts";
import { tableFormStrings } from "../../strings/table-form.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Checkbox, NumberField } from "../../ui/field.tsx";
import type { Capacity } from "./draft.ts";

/** The initial values of the maximums: the throughput that a new on-demand table can serve immediately. */
const INITIAL_MAXIMUMS = { maxRead: 12_000, maxWrite: 4000 };

interface CapacityFieldsProps {
  mode: BillingMode;
  value: Capacity;
  onChange: (capacity: Capacity) => void;
}

export function CapacityFields({ mode, value, onChange }: CapacityFieldsProps) {
  const t = useStrings(tableFormStrings);
  const isProvisioned = mode === "PROVISIONED";
  const hasMaximum = value.maxRead + value.maxWrite > 0;
  const members = isProvisioned ? (["read", "write"] as const) : (["maxRead", "maxWrite"] as const);
  return (
    <>
      {!isProvisioned && (
        <Checkbox
          label={t.capOnDemand}
          value={hasMaximum}
          onChange={(checked) => onChange({ ...value, ...(checked ? INITIAL_MAXIMUMS : { maxRead: 0, maxWrite: 0 }) })}
        />
      )}
      {(isProvisioned || hasMaximum) && (
        <div class="form-pair">
          {members.map((member) => (
            <NumberField
              key={member}
              label={t.throughputLabels[member]}
              hint={isProvisioned ? undefined : t.zeroIsNone}
              min={isProvisioned ? 1 : 0}
              max={MAX_CAPACITY_UNITS}
              value={value[member]}
              onChange={(units) => onChange({ ...value, [member]: units })}
            />
          ))}
        </div>
      )}
    </>
  );
}
