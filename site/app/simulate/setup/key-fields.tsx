import type { KeySampling } from "../../../../jsbridge/contract/index.ts";
import { simulateStrings } from "../../../strings/simulate.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { NumberField, Select } from "../../../ui/field.tsx";
import { toSelectOptions } from "./disclosure.tsx";

interface KeyDistributionProps {
  /** The name of the GSI whose key distribution is edited. Without a distribution, a GSI uses the table's. */
  index?: string;
  distribution?: KeySampling;
  onChange(distribution?: KeySampling): void;
}

function DistributionParameters({ distribution, onChange }: Required<Omit<KeyDistributionProps, "index">>) {
  const t = useStrings(simulateStrings);
  const { kind, count = 100_000, skew = 1, share = 1, seconds = 0, items = 4000 } = distribution;
  const createSetter = (member: keyof KeySampling) => (value: number) => onChange({ ...distribution, [member]: value });
  return (
    <>
      {(kind === "uniform" || kind === "zipf") && (
        <NumberField label={t.keyCount} value={count} min={1} max={1e12} onChange={createSetter("count")} />
      )}
      {kind === "zipf" && (
        <NumberField label={t.skew} value={skew} min={0.1} max={10} step="any" onChange={createSetter("skew")} />
      )}
      {kind === "hot" && (
        <NumberField
          label={t.hotShare}
          value={Number((share * 100).toPrecision(12))}
          min={0.01}
          step="any"
          max={100}
          onChange={(percent) => createSetter("share")(percent / 100)}
        />
      )}
      {kind === "increasing" && (
        <NumberField
          label={t.keySeconds}
          hint={t.keySecondsHint}
          value={seconds}
          min={0}
          max={1e9}
          onChange={createSetter("seconds")}
        />
      )}
      {kind === "sorted" && (
        <NumberField label={t.keyItems} value={items} min={1} max={1e12} onChange={createSetter("items")} />
      )}
    </>
  );
}

export function KeyDistributionFields({ index, distribution, onChange }: KeyDistributionProps) {
  const t = useStrings(simulateStrings);
  const kinds = toSelectOptions<KeySampling["kind"]>(t.keyKind);
  return (
    <>
      <Select<KeySampling["kind"] | "">
        class="wide"
        label={index ? t.indexKeys(index) : t.partitionKeys}
        value={distribution?.kind ?? ""}
        options={index ? [{ value: "", label: t.followTable }, ...kinds] : kinds}
        onChange={(kind) => onChange(kind ? { ...distribution, kind } : undefined)}
      />
      {distribution && <DistributionParameters distribution={distribution} onChange={onChange} />}
      {distribution && (
        <Select
          label={index ? t.indexSortKeys(index) : t.sortKeys}
          value={distribution.sort ?? "scattered"}
          options={toSelectOptions(t.sortKind)}
          onChange={(sort) => onChange({ ...distribution, sort })}
        />
      )}
    </>
  );
}
