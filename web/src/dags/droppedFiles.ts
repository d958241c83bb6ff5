/** Files to upload, by relative path. */
export type Picked = Record<string, File>;

async function* walk(entry: FileSystemEntry): AsyncGenerator<[string, File]> {
  if (entry.name.startsWith(".") && entry.name !== ".airflowignore") return;
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject))];
    return;
  }
  if (entry.name === "__pycache__") return;
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // A folder is read in batches, until an empty one.
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return;
    for (const child of children) yield* walk(child);
  }
}

export function byName(files: Iterable<File>): Picked {
  return Object.fromEntries([...files].map((file) => [file.name, file]));
}

/** Reads what was dropped. A folder that is dropped alone is the root of the upload. */
export async function droppedFiles(drop: DataTransfer): Promise<Picked> {
  const entries = [...drop.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return byName(drop.files);
  const root = entries.length === 1 ? entries[0]!.name.length + 1 : 0;
  const files: Picked = {};
  for (const entry of entries) {
    for await (const [path, file] of walk(entry)) files[path.slice(root)] = file;
  }
  return files;
}
