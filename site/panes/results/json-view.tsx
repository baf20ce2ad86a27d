import { useMemo, useState } from "preact/hooks";
import type { Body, Item } from "../../../jsbridge/contract/index.ts";
import { formatJson, formatPlainValue } from "../../../jsbridge/values/index.ts";
import { resultStrings } from "../../strings/results.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { PaneBody } from "../common/pane-body.tsx";

const ITEMS_PER_STEP = 50;
/** Limits the displayed text, because ITEMS_PER_STEP items of the maximum size would be too slow to lay out. */
const CHARACTERS_PER_ITEM = 2000;

interface JsonViewProps {
  response: Body;
  /** If given, these items are shown as plain JSON instead of `response`. */
  items?: Item[];
}

/** Shows a response as JSON, in increments. The copy button copies all of it. */
export function JsonView({ response, items }: JsonViewProps) {
  const t = useStrings(resultStrings);
  const [shownCount, setShownCount] = useState(ITEMS_PER_STEP);
  const list = items ?? (Array.isArray(response.Items) ? (response.Items as Item[]) : undefined);
  const formatResponse = (count?: number) =>
    items
      ? formatPlainValue({ L: items.slice(0, count).map((M) => ({ M })) }, "  ")
      : formatJson({ ...response, Items: list?.slice(0, count) });
  const text = useMemo(() => formatResponse(shownCount), [response, items === undefined, shownCount]);
  const maxLength = shownCount * CHARACTERS_PER_ITEM;
  return (
    <PaneBody class="json-view">
      <CopyButton small text={formatResponse} />
      <pre>{text.slice(0, maxLength)}</pre>
      {(text.length > maxLength || (list && list.length > shownCount)) && (
        <p class="pane-note row">
          {t.textTruncated}
          <Button small onClick={() => setShownCount(shownCount + ITEMS_PER_STEP)}>
            {t.showMore}
          </Button>
        </p>
      )}
    </PaneBody>
  );
}
