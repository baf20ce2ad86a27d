import {
  createFileSet,
  type FileSet,
  isIgnoredName,
  type SourceFile,
  toSourceFile,
} from "../../../jsbridge/files/index.ts";

async function listDirectory(directory: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = directory.createReader();
  const entries: FileSystemEntry[] = [];
  // Chrome returns at most 100 entries at a time.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return entries.sort((a, b) => a.name.localeCompare(b.name));
    entries.push(...batch);
  }
}

async function readEntry(entry: FileSystemEntry): Promise<SourceFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.replace(/^\//, ""), file }];
  }
  const members = await listDirectory(entry as FileSystemDirectoryEntry);
  return (await Promise.all(members.filter(({ name }) => !isIgnoredName(name)).map(readEntry))).flat();
}

/** Returns the set of the `dropped` files, and of the files at any depth of the dropped directories. */
export async function readDroppedFiles(dropped: (File | FileSystemEntry)[]): Promise<FileSet> {
  const files = await Promise.all(dropped.map((item) => (item instanceof File ? toSourceFile(item) : readEntry(item))));
  return createFileSet(files.flat());
}
