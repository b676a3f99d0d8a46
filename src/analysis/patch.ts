/** One part of a file, and what takes its place. With an empty `from`, `to` is inserted. */
export interface Replacement {
  from: string;
  to: string;
  /** Every occurrence is replaced, and not only the first. */
  all?: boolean;
}

/** A change to one file. `replace` gives its whole content, and `modify` changes part of it. */
export interface FileEdit {
  path: string;
  mode: 'replace' | 'modify' | 'remove';
  /** Characters added less characters removed, where the call shows it. */
  growth?: number;
  /** The file's whole new text, where the call shows it. Rules read it, and it is never stored. */
  content?: string;
  /** The same for the parts that change, in order. */
  replacements?: Replacement[];
  /** The same for a notebook's cell. `id` names the cell that it replaces. */
  cell?: { source: string; id?: string };
}

const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):\s*(.+?)\s*$/;

/** Adds a line of a patch's body to the edit that it belongs to. */
function addLine(edit: FileEdit, line: string): void {
  const [sign, text] = [line.charAt(0), `${line.slice(1)}\n`];
  if (edit.growth !== undefined && sign === '+') edit.growth += line.length;
  if (edit.growth !== undefined && sign === '-') edit.growth -= line.length;
  if (edit.content !== undefined && sign === '+') edit.content += text;
  if (line.startsWith('@@')) edit.replacements?.push({ from: '', to: '' });
  const hunk = edit.replacements?.at(-1);
  if (hunk && (sign === '-' || sign === ' ')) hunk.from += text;
  if (hunk && (sign === '+' || sign === ' ')) hunk.to += text;
}

/** Every file of a patch in the `*** Begin Patch` format that several hosts share. A move touches both its names. */
export function editsOfPatch(patch: string): FileEdit[] {
  const edits: FileEdit[] = [];
  for (const line of patch.split('\n')) {
    const [, verb, path] = (line.includes('*** ') && HEADER.exec(line)) || [];
    const last = edits.at(-1);
    if (path) {
      if (verb === 'Move to' && last) last.mode = 'remove';
      const replacements = [{ from: '', to: '' }];
      if (verb === 'Update File') edits.push({ path, mode: 'modify', growth: 0, replacements });
      else if (verb === 'Move to') edits.push({ path, mode: 'replace', replacements });
      else if (verb === 'Add File') edits.push({ path, mode: 'replace', content: '' });
      else edits.push({ path, mode: 'remove' });
    } else if (last) addLine(last, line);
  }
  return edits;
}
