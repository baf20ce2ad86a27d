import type { RequestGroup } from "../../../jsbridge/contract/index.ts";
import {
  buildCallSignature,
  createPatternFromGroup,
  findUnsupportedReason,
  getExampleCall,
} from "../../../jsbridge/design/index.ts";
import { summaryStrings } from "../../strings/summary.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Icon } from "../../ui/icon.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import { useSession } from "../session/hooks.ts";
import { formatRoute } from "../state/route.ts";
import { formatMeanUnits } from "./group-rows.ts";
import { getSummary } from "./summary.ts";

const PatternDialog = lazy(async () => (await import("../patterns/pattern-dialog.tsx")).PatternDialog);

/** Offers to save `group` as an access pattern. Once it is one, it links to the simulation and the bill instead. */
export function SaveGroup({ group }: { group: RequestGroup }) {
  const session = useSession();
  const t = useStrings(summaryStrings);
  const { patternDraft, served } = getSummary(session);
  const { patterns, entities } = session.design.value;
  const tables = session.tables.value;
  const signature = buildCallSignature(getExampleCall(group));
  const savedPattern = patterns.find((pattern) => buildCallSignature(pattern) === signature);
  const unsupportedReason = findUnsupportedReason(group, tables);

  async function openDialog() {
    const context = { tables, entities, takenNames: patterns.map(({ name }) => name) };
    patternDraft.value = {
      group,
      pattern: await createPatternFromGroup(await session.waitForDatabase(), group, context),
    };
  }

  if (savedPattern) {
    return (
      <div class="row">
        <span class="summary-saved">
          <Icon name="check" /> {t.savedAs(savedPattern.name)}
        </span>
        <a class="button small primary" href={formatRoute("simulate")}>
          {t.simulate}
        </a>
        <a class="button small" href={formatRoute("design")}>
          {t.openPatterns}
        </a>
      </div>
    );
  }
  if (unsupportedReason) {
    return (
      <p class="muted">
        {t.unsupportedReason[unsupportedReason]}{" "}
        {unsupportedReason === "missing-table" && served.value?.isolate && t.selectDatabase}
      </p>
    );
  }
  return (
    <Button small variant="primary" onClick={() => openDialog().catch(showErrorToast)}>
      {t.savePattern}
    </Button>
  );
}

/** The dialog that `SaveGroup` opens. It is not in the group's row, which a new report can move or remove. */
export function SaveGroupDialog() {
  const t = useStrings(summaryStrings);
  const { patternDraft } = getSummary(useSession());
  if (!patternDraft.value) return null;
  const { group, pattern } = patternDraft.value;
  return (
    <PatternDialog
      initial={{ ...pattern, name: "" }}
      suggestedName={pattern.name}
      note={t.recordedAs(group.requestCount, formatMeanUnits(group))}
      onClose={() => {
        patternDraft.value = undefined;
      }}
    />
  );
}
