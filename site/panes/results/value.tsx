import { type Signal, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import type { AttributeValue } from "../../../jsbridge/contract/index.ts";
import { getAttributeType, truncateText } from "../../../jsbridge/values/index.ts";
import type { ResultStrings } from "../../strings/results.ts";

/** A longer string is collapsed, like a list or a map. */
const MAX_INLINE_TEXT_LENGTH = 40;
/** Keys identify rows, so they are collapsed only when very long. */
const MAX_INLINE_KEY_LENGTH = 100;
const SUMMARY_LENGTH = 20;
const MAX_TEXT_LENGTH = 4000;
const MAX_MEMBERS = 200;
const MAX_EAGER_VALUES = 40;
const MAX_PREVIEW_NUMBERS = 3;
const MAX_PREVIEW_NUMBER_LENGTH = 8;

/** Returns the labelled members of a map, list or set (whose labels are empty), or undefined for a scalar. */
function listMembers(value: AttributeValue): [string, AttributeValue][] | undefined {
  if ("M" in value) return Object.entries(value.M);
  if ("L" in value) return value.L.map((member, index) => [String(index), member]);
  if ("SS" in value) return value.SS.map((S) => ["", { S }]);
  if ("NS" in value) return value.NS.map((N) => ["", { N }]);
  if ("BS" in value) return value.BS.map((B) => ["", { B }]);
  return undefined;
}

/** Formats a list of numbers by its first elements, such as "[0.1, 0.5, 0.2, …]". Returns undefined for any other value. */
function formatVectorPreview(value: AttributeValue): string | undefined {
  if (!("L" in value) || value.L.length === 0 || !value.L.every((element) => "N" in element)) return undefined;
  const texts = value.L.slice(0, MAX_PREVIEW_NUMBERS).map(({ N }) => truncateText(N, MAX_PREVIEW_NUMBER_LENGTH));
  return `[${texts.join(", ")}${value.L.length > texts.length ? ", …" : ""}]`;
}

interface CollapsibleProps {
  summary: ComponentChildren;
  isLazy?: boolean;
  children: () => ComponentChildren;
}

/**
 * An element's listeners survive minor garbage collections after its removal. This one refers only to the signal, where
 * a closure of the component would retain every row that was rendered with it.
 */
function createToggleListener(wasExpanded: Signal<boolean>) {
  return () => {
    wasExpanded.value = true;
  };
}

/** A `<details>` element, which also expands without script. If `isLazy`, its children render on first expansion. */
function Collapsible({ summary, isLazy, children }: CollapsibleProps) {
  const wasExpanded = useSignal(false);
  return (
    <details onToggle={createToggleListener(wasExpanded)}>
      <summary>{summary}</summary>
      {(!isLazy || wasExpanded.value) && children()}
    </details>
  );
}

interface ValueOptions {
  t: ResultStrings;
  showType?: boolean;
  isKey?: boolean;
  isLazy?: boolean;
  /** Limits how many nested values, at all depths, render before expansion. */
  eagerValueBudget?: number;
}

function renderScalar(value: AttributeValue, { isKey, isLazy }: ValueOptions) {
  if ("NULL" in value) return <i class="muted">null</i>;
  const text = String(Object.values(value)[0]);
  if (text === "") return <i class="muted">""</i>;
  if (text.length <= (isKey ? MAX_INLINE_KEY_LENGTH : MAX_INLINE_TEXT_LENGTH) || "N" in value)
    return <span class="scalar">{text.replaceAll("\n", "↵")}</span>;
  return (
    <Collapsible summary={truncateText(text, SUMMARY_LENGTH)} isLazy={isLazy}>
      {() => <pre class="long-text">{truncateText(text, MAX_TEXT_LENGTH)}</pre>}
    </Collapsible>
  );
}

/** Renders an attribute value. It is not a component, because scrolling would create and destroy one for every cell. */
export function renderValue(value: AttributeValue, options: ValueOptions): ComponentChildren {
  const { t, showType, isLazy, eagerValueBudget = MAX_EAGER_VALUES } = options;
  const members = listMembers(value);
  const type = showType && <span class="type"> {getAttributeType(value)}</span>;
  if (!members) return [renderScalar(value, options), type];
  const count = "M" in value ? t.attributes(members.length) : t.values(members.length);
  const preview = formatVectorPreview(value);
  const label = preview && members.length > MAX_PREVIEW_NUMBERS ? `${preview} ${count}` : (preview ?? count);
  const memberOptions = { t, isLazy, eagerValueBudget: eagerValueBudget / members.length - 1 };
  return (
    <Collapsible summary={[label, type]} isLazy={isLazy || members.length > eagerValueBudget}>
      {() => (
        <ul class="members">
          {members.slice(0, MAX_MEMBERS).map(([name, member], index) => (
            <li key={index}>
              {name && <span class="muted">{name}:</span>}
              {renderValue(member, { ...memberOptions, showType: name !== "" })}
            </li>
          ))}
          {members.length > MAX_MEMBERS && <li class="muted">{t.restInJson(members.length - MAX_MEMBERS)}</li>}
        </ul>
      )}
    </Collapsible>
  );
}
