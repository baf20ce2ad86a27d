import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import type { FileSet } from "../../../jsbridge/files/index.ts";
import { fileButtonStrings } from "../../strings/file-buttons.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { showToast } from "../../ui/toast.tsx";
import { useSession } from "../session/hooks.ts";
import { defineSessionState, type Session } from "../session/session.ts";
import { getDropTarget } from "./drop-target.ts";
import "./drop.css";

const ImportDialog = lazy(async () => (await import("./import-dialog.tsx")).ImportDialog);
const ExportDialog = lazy(async () => (await import("./export-dialog.tsx")).ExportDialog);

/** The files being imported. Undefined while the Import dialog is closed. */
const getImportFiles = defineSessionState(() => signal<FileSet>());

/** Opens the Import dialog for `files`, or with the file picker if there are none. */
export function startImport(session: Session, files: FileSet = { all: [], queue: [] }): void {
  getImportFiles(session).value = files;
}

async function importDroppedItems(session: Session, items: DataTransferItem[]): Promise<void> {
  // The items are readable only during the drop event, so this precedes the first await.
  const dropped = items.flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    return (entry?.isDirectory ? entry : item.getAsFile()) ?? [];
  });
  try {
    const { readDroppedFiles } = await import("./dropped-files.ts");
    startImport(session, await readDroppedFiles(dropped));
  } catch (error) {
    showToast(getErrorMessage(error), { tone: "danger" });
  }
}

/**
 * Returns a ref for the button that takes the focus when a dialog closes, if no other element does: a drop has no
 * opener, and an import can remove the button that started it.
 */
function useFallbackFocus(isDialogOpen: boolean) {
  const button = useRef<HTMLButtonElement>(null);
  const wasOpen = useRef(false);
  useEffect(() => {
    if (wasOpen.current && !isDialogOpen && document.activeElement === document.body) button.current?.focus();
    wasOpen.current = isDialogOpen;
  }, [isDialogOpen]);
  return button;
}

/** Returns the component that takes dropped files, unless the Import dialog covers it. */
function findDropTarget(session: Session) {
  return getImportFiles(session).peek() ? undefined : getDropTarget(session).peek();
}

/** Imports files dropped anywhere on the page, or passes them to the drop target. Returns whether files are being dragged over it. */
function useFileDrop(): boolean {
  const session = useSession();
  const [dragging, setDragging] = useState(false);
  useEffect(() => {
    const controller = new AbortController();
    const addFileDragListener = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) => {
      const onFiles = (event: DragEvent) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        // Stop the event in the capture phase, or the editor would insert the file's text.
        event.preventDefault();
        event.stopPropagation();
        handle(event);
      };
      addEventListener(type, onFiles, { capture: true, signal: controller.signal });
    };
    addFileDragListener("dragover", () => setDragging(true));
    addFileDragListener("dragleave", (event) => setDragging(event.relatedTarget !== null));
    addFileDragListener("drop", (event) => {
      setDragging(false);
      const target = findDropTarget(session);
      if (target) target.onDrop(event.dataTransfer?.files ?? []);
      else void importDroppedItems(session, [...(event.dataTransfer?.items ?? [])]);
    });
    return () => controller.abort();
  }, [session]);
  return dragging;
}

export function FileButtons() {
  const session = useSession();
  const t = useStrings(fileButtonStrings);
  const [exporting, setExporting] = useState(false);
  const dragging = useFileDrop();
  const importFiles = getImportFiles(session);
  const importButton = useFallbackFocus(importFiles.value !== undefined);
  const exportButton = useFallbackFocus(exporting);
  const closeImport = () => {
    importFiles.value = undefined;
  };
  return (
    <>
      <Button ref={importButton} onClick={() => startImport(session)}>
        {t.import}
      </Button>
      <Button ref={exportButton} onClick={() => setExporting(true)}>
        {t.export}
      </Button>
      {importFiles.value && (
        <ImportDialog
          files={importFiles.value}
          onFiles={(files) => startImport(session, files)}
          onClose={closeImport}
        />
      )}
      {exporting && <ExportDialog onClose={() => setExporting(false)} />}
      {dragging && <div class="drop-overlay">{findDropTarget(session)?.label ?? t.drop}</div>}
    </>
  );
}
