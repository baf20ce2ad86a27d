/** Renders `html` unescaped. Pass only HTML that the build generated from the lessons, never user input. */
export function BuiltHtml({ html }: { html: string }) {
  return <div class="prose" dangerouslySetInnerHTML={{ __html: html }} />;
}
