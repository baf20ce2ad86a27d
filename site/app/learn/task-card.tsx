import { signal } from "@preact/signals";
import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import type { ExerciseVerdict } from "../../../jsbridge/contract/index.ts";
import { openInWorker } from "../../engine/open-in-worker.ts";
import type { LessonId, LessonPage } from "../../lessons/course.ts";
import { EDIT_EVENT, FEEDBACK_SLOT, RUN_EVENT, SNIPPET_TAG } from "../../snippet/common/contract.ts";
import type { SnippetElement } from "../../snippet/element/element.ts";
import type { Language } from "../../strings/catalogue.ts";
import { describeFailures, describeGoal, exerciseStrings } from "../../strings/exercise.ts";
import { learnStrings } from "../../strings/learn.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { joinClasses } from "../../ui/classes.ts";
import { Icon } from "../../ui/icon.tsx";
import { BuiltHtml } from "./built-html.tsx";
import { markSolved } from "./progress.ts";

type Task = LessonPage["task"];

/** The check of the last answer that was run. It has neither `verdict` nor `errorMessage` while it is in progress. */
interface Check {
  verdict?: ExerciseVerdict;
  errorMessage?: string;
}

/** The last check of each lesson. Like the answers, they outlive the card. */
const checks = signal<Partial<Record<LessonId, Check>>>({});

function setCheck(id: LessonId, check: Check | undefined): void {
  checks.value = { ...checks.value, [id]: check };
}

async function runCheck(id: LessonId, task: Task, answer: string): Promise<void> {
  const pendingCheck: Check = {};
  setCheck(id, pendingCheck);
  const check: Check = await import("../../lessons/check-answer.ts")
    .then(({ checkAnswer }) => checkAnswer(openInWorker, task, answer))
    .then(
      (verdict) => ({ verdict }),
      (error) => ({ errorMessage: getErrorMessage(error) }),
    );
  if (check.verdict?.solved) markSolved(id);
  // A later run or a reset supersedes this check.
  if (checks.value[id] === pendingCheck) setCheck(id, check);
}

function GoalList({ task, verdict }: { task: Task; verdict?: ExerciseVerdict }) {
  const t = useStrings(learnStrings);
  const exerciseText = useStrings(exerciseStrings);
  return (
    <ul class="goals">
      {task.exercise.goals.map((goal, index) => {
        const result = verdict?.goals[index];
        return (
          <li key={goal.kind} class={result && (result.failure ? "tone-danger" : "tone-success")}>
            <span class="goal-icon">{result && <Icon name={result.failure ? "close" : "check"} />}</span>
            {result && <span class="visually-hidden">{result.failure ? t.notMet : t.met}: </span>}
            {describeGoal(goal, exerciseText)}
          </li>
        );
      })}
    </ul>
  );
}

/** The verdict and its reasons. It is below the snippet's toolbar, so its height never moves the Run button. */
function Feedback({ check }: { check?: Check }) {
  const t = useStrings(learnStrings);
  const exerciseText = useStrings(exerciseStrings);
  const { verdict, errorMessage } = check ?? {};
  const reasons = verdict ? describeFailures(verdict, exerciseText) : [];
  return (
    <div slot={FEEDBACK_SLOT} class="dynascope" role="status">
      {check && (
        <div class={joinClasses("verdict", verdict && (verdict.solved ? "tone-success" : "tone-warning"))}>
          {verdict && <b>{verdict.solved ? t.taskSolved : t.taskUnsolved}</b>}
          {!verdict && (errorMessage === undefined ? t.checking : t.checkFailed(errorMessage))}
          {reasons.length > 0 && (
            <ul>
              {reasons.map((reason) => (
                <li key={reason}>{reason}</li>
              ))}
            </ul>
          )}
        </div>
      )}
    </div>
  );
}

export function TaskCard({ id, task, lang }: { id: LessonId; task: Task; lang: Language }) {
  const t = useStrings(learnStrings);
  const snippetRef = useRef<SnippetElement>(null);
  const [initialCode] = task.source.scripts;
  useLayoutEffect(() => {
    const snippet = snippetRef.current;
    snippet?.addEventListener(RUN_EVENT, ({ detail }) => runCheck(id, task, detail.scripts[0] ?? ""));
    snippet?.addEventListener(EDIT_EVENT, () => {
      // The reasons for a rejection stay while the learner acts on them, until the code is reset.
      const isReset = snippet.getSource().scripts[0] === initialCode;
      if (isReset || checks.value[id]?.verdict?.solved) setCheck(id, undefined);
    });
  }, []);

  const check = checks.value[id];
  return (
    <section class={joinClasses("task", check?.verdict?.solved && "solved")} aria-label={t.task}>
      <BuiltHtml html={task.statement} />
      <GoalList task={task} verdict={check?.verdict} />
      {h(
        SNIPPET_TAG,
        { ...task.source.attributes, lang, ref: snippetRef },
        <pre>{initialCode}</pre>,
        <Feedback check={check} />,
      )}
      <details>
        <summary>{t.hint}</summary>
        <BuiltHtml html={task.hint} />
      </details>
      <details>
        <summary>{t.solution}</summary>
        <pre class="solution">{task.solution}</pre>
      </details>
    </section>
  );
}
