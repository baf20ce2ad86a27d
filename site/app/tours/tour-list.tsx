import type { TourName } from "../../strings/tour-titles.ts";
import { tourTitles } from "../../strings/tour-titles.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { SidebarSection } from "../../ui/sidebar-section.tsx";
import { useSession } from "../session/hooks.ts";
import { startTour } from "./start-tour.ts";
import { getTour } from "./tour.ts";

export function TourList() {
  const session = useSession();
  const t = useStrings(tourTitles);
  return (
    <SidebarSection title={t.title}>
      <div class="sidebar-buttons">
        {(Object.keys(t.tours) as TourName[]).map((name) => (
          <Button
            key={name}
            small
            aria-current={getTour(session).value?.name === name || undefined}
            onClick={() => startTour(name)}
          >
            {t.tours[name]}
          </Button>
        ))}
      </div>
    </SidebarSection>
  );
}
