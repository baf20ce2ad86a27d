import { Fragment } from "preact";
import type {
  Answer,
  GeneratedAttribute,
  GeneratorDiagnostic,
  TableSummary,
} from "../../../jsbridge/contract/index.ts";
import { formatBytes } from "../../strings/format.ts";
import { generateStrings } from "../../strings/generate.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { valueStrings } from "../../strings/values.ts";
import { Button } from "../../ui/button.tsx";
import { Select, TextField } from "../../ui/field.tsx";
import { Icon } from "../../ui/icon.tsx";
import { focusNewRow, KeyName, RemoveButton } from "../items/fields.tsx";
import { getAllKeyAttributes } from "../items/keys.ts";
import { SCALAR_TYPES } from "../items/scalar.ts";

interface TemplateEditorProps {
  table: TableSummary;
  /** The key attributes of the table and its indexes come first. */
  attributes: GeneratedAttribute[];
  diagnostic?: GeneratorDiagnostic;
  onChange: (attributes: GeneratedAttribute[]) => void;
}

export function TemplateEditor({ table, attributes, diagnostic, onChange }: TemplateEditorProps) {
  const t = useStrings(generateStrings);
  const valueLabels = useStrings(valueStrings);
  const keys = getAllKeyAttributes(table);

  function renderRow(attribute: GeneratedAttribute, index: number) {
    const updateAttribute = (changes: Partial<GeneratedAttribute>) =>
      onChange(attributes.with(index, { ...attribute, ...changes }));
    const role = keys[index]?.role;
    const name = attribute.name || valueLabels.unnamed;
    return (
      <li key={index} class="attribute-row">
        {role ? (
          <KeyName name={name} role={role} />
        ) : (
          <TextField
            label={valueLabels.nameLabel(name)}
            hideLabel
            placeholder={valueLabels.attribute}
            value={attribute.name}
            onChange={(next) => updateAttribute({ name: next })}
          />
        )}
        <Select
          label={valueLabels.typeLabel(name)}
          hideLabel
          disabled={Boolean(role)}
          value={attribute.type}
          options={SCALAR_TYPES.map((value) => ({ value, label: valueLabels.types[value] }))}
          onChange={(type) => updateAttribute({ type })}
        />
        <TextField
          label={t.templateLabel(name)}
          hideLabel
          mono
          class="attribute-value"
          placeholder={valueLabels.omitted}
          value={attribute.template}
          error={diagnostic?.attribute === name ? t.specError[diagnostic.kind](diagnostic) : undefined}
          onChange={(template) => updateAttribute({ template })}
        />
        {!role && (
          <RemoveButton label={valueLabels.remove(name)} onClick={() => onChange(attributes.toSpliced(index, 1))} />
        )}
      </li>
    );
  }

  function addAttribute(event: MouseEvent) {
    onChange([...attributes, { name: "", type: "S", template: "" }]);
    focusNewRow(event);
  }

  return (
    <div class="attribute-list">
      <h3>{t.templates}</h3>
      <ul>{attributes.map(renderRow)}</ul>
      <Button small onClick={addAttribute}>
        <Icon name="plus" />
        {valueLabels.addAttribute}
      </Button>
      <details class="template-help">
        <summary>{t.help}</summary>
        <dl>
          {Object.entries(t.placeholder).map(([example, meaning]) => (
            <Fragment key={example}>
              <dt class="mono">{example}</dt>
              <dd class="muted">{meaning}</dd>
            </Fragment>
          ))}
        </dl>
      </details>
    </div>
  );
}

export function ItemPreview({ names, preview }: { names: string[]; preview: Answer<"previewRecipe"> }) {
  const t = useStrings(generateStrings);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the region scrolls, so it must be focusable by keyboard
    <section class="generate-preview" aria-label={t.preview} tabIndex={0}>
      <table class="table">
        <thead>
          <tr>
            {[...names, t.size].map((name) => (
              <th key={name} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody class="mono">
          {preview.items.map((item, index) => (
            <tr key={index}>
              {names.map((name) => (
                <td key={name} class="truncate">
                  {Object.values(item[name] ?? {}).join()}
                </td>
              ))}
              <td class="truncate">{formatBytes(preview.sizes[index] ?? 0)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
