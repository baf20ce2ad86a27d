import type { Status } from "../../../jsbridge/contract/index.ts";
import { DYNAMODB_LIMIT_BYTES } from "../../panes/partitions/scaled-note.tsx";
import { engineStrings } from "../../strings/engine.ts";
import { formatBytes, formatNumber } from "../../strings/format.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Checkbox, NumberField, Select } from "../../ui/field.tsx";
import { Icon } from "../../ui/icon.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { Popover } from "../../ui/popover.tsx";
import { changeEngineSetting } from "../session/actions.ts";
import { useSession } from "../session/hooks.ts";
import { ActiveFaults } from "./active-faults.tsx";

const FaultForm = lazy(async () => (await import("./fault-form.tsx")).FaultForm);

const SIZE_OPTIONS = [DYNAMODB_LIMIT_BYTES, 10 * 1024 ** 2, 1024 ** 2, 64 * 1024, 16 * 1024, 4096];
const PARTITION_COUNT_OPTIONS = [0, 1, 2, 4, 8, 16, 100, 1000];
const MAX_LAG_MS = 3_600_000;

function SettingsForm({ current }: { current: Status }) {
  const session = useSession();
  const t = useStrings(engineStrings);
  const describeSize = (bytes: number) =>
    bytes === DYNAMODB_LIMIT_BYTES ? t.asDynamoDb(formatBytes(bytes)) : formatBytes(bytes);
  const renderLimitSelect = (
    name: "partitionBytes" | "itemCollectionBytes" | "initialPartitions",
    choices: number[],
    describe: (value: number) => string,
  ) => (
    <Select
      label={t[name]}
      value={String(current.limits[name])}
      options={[...new Set([...choices, current.limits[name]])].map((choice) => ({
        value: String(choice),
        label: describe(choice),
      }))}
      onChange={(value) => changeEngineSetting(session, "configure", { limits: { [name]: Number(value) } })}
    />
  );
  return (
    <div class="engine-settings card-body stack">
      <Checkbox
        label={t.throttle}
        hint={t.throttleHint}
        value={current.throttle}
        onChange={(throttle) => changeEngineSetting(session, "configure", { throttle })}
      />
      <Checkbox
        label={t.hold}
        hint={t.holdHint}
        value={current.hold}
        onChange={(hold) => changeEngineSetting(session, "configure", { hold })}
      />
      <Checkbox
        label={t.pause}
        hint={t.pauseHint}
        value={current.clock === "manual"}
        onChange={(paused) => changeEngineSetting(session, "configure", { clock: paused ? "manual" : "real" })}
      />
      <NumberField
        label={t.lag}
        min={0}
        max={MAX_LAG_MS}
        value={current.lagMs}
        onChange={(lagMs) => changeEngineSetting(session, "configure", { lagMs })}
      />
      {renderLimitSelect("partitionBytes", SIZE_OPTIONS, describeSize)}
      {renderLimitSelect("itemCollectionBytes", SIZE_OPTIONS, describeSize)}
      {renderLimitSelect("initialPartitions", PARTITION_COUNT_OPTIONS, (count) =>
        count ? formatNumber(count) : t.byBillingMode,
      )}
      <FaultForm />
      <ActiveFaults />
    </div>
  );
}

export function EngineSettings() {
  const session = useSession();
  const t = useStrings(engineStrings);
  const label = (
    <>
      <Icon name="sliders" />
      <span class="engine-label">{t.title}</span>
    </>
  );
  return (
    <Popover label={label} variant="quiet" aria-label={t.title}>
      {() => session.status.value && <SettingsForm current={session.status.value} />}
    </Popover>
  );
}
