import type { Advice, Call } from "../../../jsbridge/contract/index.ts";
import { AdviceCard } from "./advice-card.tsx";
import { type ApplyAdvice, toCallText, useApplyAdvice, useEngineQuery } from "./hooks.ts";
import "./advice.css";

/** An `AdviceCard` whose button applies the advice through `onApply`. */
export function ApplicableAdvice(props: { advice: Advice; onApply: ApplyAdvice; class?: string }) {
  return <AdviceCard advice={props.advice} class={props.class} {...useApplyAdvice(props.advice, props.onApply)} />;
}

/** Shows the engine's advice for `call` on the page's database, or nothing if there is none. */
export function RequestAdvice({ call, ...cardProps }: { call: Call; onApply: ApplyAdvice; class?: string }) {
  const text = toCallText(call);
  const advice = useEngineQuery(text.operation + text.request, (db) => db.ask("advise", text));
  return advice ? <ApplicableAdvice advice={advice} {...cardProps} /> : null;
}
