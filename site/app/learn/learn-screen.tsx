import "./learn.css";
import "./snippets.ts";
import { course } from "virtual:lessons";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { LessonListing } from "../../lessons/course.ts";
import type { Language } from "../../strings/catalogue.ts";
import { learnStrings } from "../../strings/learn.ts";
import { uiStrings } from "../../strings/ui.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { joinClasses } from "../../ui/classes.ts";
import { Icon } from "../../ui/icon.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { language } from "../state/preferences.ts";
import { formatRoute, route } from "../state/route.ts";
import { BuiltHtml } from "./built-html.tsx";
import { persistEdits } from "./edits.ts";
import { solvedLessons } from "./progress.ts";
import { SimulationFigure } from "./simulation-figure.tsx";
import { TaskCard } from "./task-card.tsx";

function TableOfContents({ current }: { current: LessonListing }) {
  const t = useStrings(learnStrings);
  const solvedCount = course.filter(({ id }) => solvedLessons.value.has(id)).length;
  return (
    <nav class="course" aria-label={t.lessons}>
      <p class="course-head">
        <b>{t.lessons}</b> <span class="muted">{t.progress(solvedCount, course.length)}</span>
      </p>
      <ol>
        {course.map(({ id, title }, index) => (
          <li key={id}>
            <a href={formatRoute("learn", id)} aria-current={id === current.id ? "page" : undefined}>
              <span class={joinClasses("course-number", solvedLessons.value.has(id) && "solved")} aria-hidden="true">
                {solvedLessons.value.has(id) ? <Icon name="check" /> : index + 1}
              </span>
              <span class="course-title">{title[language.value]}</span>
              {solvedLessons.value.has(id) && <span class="visually-hidden"> ({t.solved})</span>}
            </a>
          </li>
        ))}
      </ol>
    </nav>
  );
}

function LessonPager({ lessonIndex }: { lessonIndex: number }) {
  const t = useStrings(learnStrings);
  const [previous, next] = [course[lessonIndex - 1], course[lessonIndex + 1]];
  return (
    <div class="lesson-pager">
      {previous && (
        <a href={formatRoute("learn", previous.id)} rel="prev">
          <span class="muted">{t.previous}</span> {previous.title[language.value]}
        </a>
      )}
      <a href={next ? formatRoute("learn", next.id) : formatRoute("explore")} rel="next">
        <span class="muted">{t.next}</span> {next?.title[language.value] ?? t.toPlayground}
      </a>
    </div>
  );
}

function LessonView({ lesson, lang }: { lesson: LessonListing; lang: Language }) {
  const t = useStrings(learnStrings);
  const ui = useStrings(uiStrings);
  const { value, error } = useAsync(lesson.load[lang], []);
  const lessonIndex = course.indexOf(lesson);
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (value && article.current) persistEdits(article.current, lesson.id);
  }, [value]);
  const reload = <Button onClick={() => location.reload()}>{ui.reload}</Button>;
  return (
    <article ref={article} class="lesson">
      <p class="lesson-number">{t.lessonPosition(lessonIndex + 1, course.length)}</p>
      <h2 class="lesson-title">{lesson.title[lang]}</h2>
      {error !== undefined && <Notice tone="danger" title={ui.loadFailed} actions={reload} />}
      {value && (
        <>
          {value.page.parts.map((part, index) =>
            "html" in part ? <BuiltHtml key={index} {...part} /> : <SimulationFigure key={index} {...part} />,
          )}
          <TaskCard id={lesson.id} task={value.page.task} lang={lang} />
          <LessonPager lessonIndex={lessonIndex} />
          <p class="footnote muted">{t.credit}</p>
        </>
      )}
    </article>
  );
}

/** Returns the lesson whose id is `path`, or else the first unsolved lesson, or else the first lesson. */
function findLesson(path: string): LessonListing {
  const requested = course.find(({ id }) => id === path);
  return requested ?? course.find(({ id }) => !solvedLessons.peek().has(id)) ?? course[0];
}

export function LearnScreen() {
  const { path } = route.value;
  const lesson = useMemo(() => findLesson(path), [path]);
  const screen = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // The scroll container is `<main>` on a wide screen and the window on a narrow one.
    screen.current?.parentElement?.scrollTo(0, 0);
    scrollTo(0, 0);
  }, [lesson]);
  return (
    <div ref={screen} class="learn" data-hides-database>
      <TableOfContents current={lesson} />
      <LessonView key={lesson.id + language.value} lesson={lesson} lang={language.value} />
    </div>
  );
}
