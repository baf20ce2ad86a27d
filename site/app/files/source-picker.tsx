import { useRef, useState } from "preact/hooks";
import { createFileSet, type FileSet, toSourceFile } from "../../../jsbridge/files/index.ts";
import { importStrings } from "../../strings/files.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { TextField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";

/** A longer paste goes directly to the preview, because laying it out in the text area would block the page. */
const MAX_EDITABLE_PASTE_LENGTH = 20_000;

interface SourcePickerProps {
  /** Whether the directory that was just chosen had no file to import. */
  foundNothing: boolean;
  onFiles: (files: FileSet) => void;
}

export function SourcePicker({ foundNothing, onFiles }: SourcePickerProps) {
  const t = useStrings(importStrings);
  const [text, setText] = useState("");
  const fileInput = useRef<HTMLInputElement>(null);
  const chooseFiles = async (files: Iterable<File>) => onFiles(await createFileSet([...files].map(toSourceFile)));
  const previewText = (content: string) => chooseFiles([new File([content], "")]);
  const openPicker = (picksDirectory: boolean) => {
    if (!fileInput.current) return;
    fileInput.current.webkitdirectory = picksDirectory;
    fileInput.current.click();
  };
  const onPaste = (event: ClipboardEvent) => {
    const pasted = event.clipboardData?.getData("text/plain") ?? "";
    const files = [...(event.clipboardData?.files ?? [])];
    // Spreadsheets put an image of the copied cells on the clipboard as well as their text.
    const hasFiles = files.length > 0 && !files[0]?.type.startsWith("image/");
    if (!hasFiles && pasted.length <= MAX_EDITABLE_PASTE_LENGTH) return;
    event.preventDefault();
    if (hasFiles) void chooseFiles(files);
    else void previewText(pasted);
  };
  return (
    <div class="stack" onPaste={onPaste}>
      {foundNothing && <Notice tone="warning" title={t.noImportableFiles} />}
      <div class="import-drop">
        <strong>{t.dropHere}</strong>
        <div class="row">
          <Button variant="primary" onClick={() => openPicker(false)}>
            {t.choose}
          </Button>
          <Button onClick={() => openPicker(true)}>{t.chooseDirectory}</Button>
        </div>
        <input
          ref={fileInput}
          type="file"
          multiple
          hidden
          onChange={(event) => chooseFiles(event.currentTarget.files ?? [])}
        />
        <p class="field-note">
          {t.kinds} {t.privacyNote}
        </p>
      </div>
      <TextField label={t.paste} rows={6} mono value={text} onChange={setText} />
      <div class="row">
        <Button disabled={text.trim() === ""} onClick={() => previewText(text)}>
          {t.preview}
        </Button>
      </div>
    </div>
  );
}
