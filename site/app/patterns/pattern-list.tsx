import { useState } from "preact/hooks";
import type { Pattern } from "../../../jsbridge/contract/index.ts";
import { formatUnits } from "../../strings/format.ts";
import { patternStrings } from "../../strings/patterns.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { SidebarRow, SidebarSection } from "../../ui/sidebar-section.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import { useSession } from "../session/hooks.ts";
import type { Session } from "../session/session.ts";
import { navigate } from "../state/route.ts";
import { getPatternState } from "./state.ts";

const MAX_LISTED_PATTERNS = 30;

const SaveRequestDialog = lazy(async () => (await import("./pattern-dialog.tsx")).SaveRequestDialog);

function handleOpenPattern(session: Session, pattern: Pattern): void {
  import("./open-pattern.ts").then(({ openPattern }) => openPattern(session, pattern)).catch(showErrorToast);
}

/** The sidebar's list of access patterns, each with its consumed capacity or its first failure. */
export function PatternList() {
  const session = useSession();
  const t = useStrings(patternStrings);
  const { patterns, patternResults } = getPatternState(session);
  const [saveDialogOpen, setSaveDialogOpen] = useState(false);
  const unlistedCount = patterns.value.length - MAX_LISTED_PATTERNS;
  const saveButton = (
    <button type="button" class="sidebar-action" title={t.saveHint} onClick={() => setSaveDialogOpen(true)}>
      {t.saveAction}
    </button>
  );
  return (
    <SidebarSection title={t.title} action={saveButton}>
      {session.database.value && patterns.value.length === 0 && <p class="sidebar-note">{t.saveHint}</p>}
      {patterns.value.slice(0, MAX_LISTED_PATTERNS).map((pattern) => {
        const result = patternResults.value.get(pattern.name);
        const firstFailure = result?.faults[0];
        const aside = firstFailure ? (
          <Badge tone="danger">{t.verdict[firstFailure.code]}</Badge>
        ) : (
          result && formatUnits(result)
        );
        return (
          <SidebarRow
            key={pattern.name}
            label={pattern.name}
            aside={aside}
            onClick={() => handleOpenPattern(session, pattern)}
          />
        );
      })}
      {unlistedCount > 0 && <SidebarRow nested label={t.more(unlistedCount)} onClick={() => navigate("design")} />}
      {saveDialogOpen && <SaveRequestDialog onClose={() => setSaveDialogOpen(false)} />}
    </SidebarSection>
  );
}
