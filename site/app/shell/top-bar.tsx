import { shellStrings } from "../../strings/shell.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Icon } from "../../ui/icon.tsx";
import { FileButtons } from "../files/file-buttons.tsx";
import { useSession } from "../session/hooks.ts";
import { ShareButton } from "../share/share-button.tsx";
import { language, setLanguage, setTheme, theme } from "../state/preferences.ts";
import { formatRoute, route, screens } from "../state/route.ts";
import { leaveTour } from "../tours/start-tour.ts";
import { HistoryMenuItems, WorkspaceBar } from "../workspaces/workspace-bar.tsx";
import { HostActions } from "./host-actions.tsx";

const MENU_ID = "top-menu";

/** Closes the menu when one of its buttons is clicked, before that button's dialog opens. */
function closeMenu({ currentTarget, target }: MouseEvent & { currentTarget: HTMLElement }): void {
  if (target !== currentTarget) currentTarget.hidePopover();
}

/** The file actions and the preferences. They are a row in a wide window, and a popover menu in a narrow one. */
function TopMenu() {
  const t = useStrings(shellStrings);
  const otherLanguage = language.value === "en" ? "ja" : "en";
  const isDark = theme.value === "dark";
  const themeLabel = isDark ? t.toLight : t.toDark;
  return (
    <>
      <Button class="top-menu-button" variant="quiet" aria-label={t.menu} popovertarget={MENU_ID}>
        <Icon name="menu" />
      </Button>
      <div id={MENU_ID} class="top-menu" popover="auto" onClickCapture={closeMenu}>
        <HistoryMenuItems />
        <HostActions />
        <FileButtons />
        <ShareButton />
        <hr />
        <Button variant="quiet" lang={otherLanguage} onClick={() => setLanguage(otherLanguage)}>
          {t.otherLanguage}
        </Button>
        <Button variant="quiet" aria-label={themeLabel} onClick={() => setTheme(isDark ? "light" : "dark")}>
          <span class="theme-label">{themeLabel}</span>
          <Icon name={isDark ? "sun" : "moon"} />
        </Button>
      </div>
    </>
  );
}

export function TopBar() {
  const session = useSession();
  const t = useStrings(shellStrings);
  return (
    <header class="top-bar">
      <div class="brand">
        <h1>Dynascope</h1>
        <p class="muted">{t.tagline}</p>
      </div>
      <nav class="screen-links" aria-label={t.screens}>
        {screens.map((screen) => (
          <a key={screen} href={formatRoute(screen)} aria-current={route.value.screen === screen ? "page" : undefined}>
            {t.screen[screen]}
          </a>
        ))}
      </nav>
      <div class="top-actions row">
        {session.capabilities.canSave ? (
          <WorkspaceBar />
        ) : (
          <Button variant="quiet" class="leave-tour" onClick={leaveTour}>
            <Badge tone="warning">{t.scratch}</Badge>
            {t.leaveScratch}
          </Button>
        )}
        <TopMenu />
      </div>
    </header>
  );
}
