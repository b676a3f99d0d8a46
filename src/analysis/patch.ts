/** A change to one file. `replace` gives its whole content, and `modify` changes part of it. */
export interface FileEdit {
  path: string;
  mode: 'replace' | 'modify' | 'remove';
  /** Characters added less characters removed, where the call shows it. */
  growth?: number;
}

const HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):\s*(.+?)\s*$/;

/** Every file of a patch in the `*** Begin Patch` format that several hosts share. A move touches both its names. */
export function editsOfPatch(patch: string): FileEdit[] {
  const edits: FileEdit[] = [];
  for (const line of patch.split('\n')) {
    const [, verb, path] = (line.includes('*** ') && HEADER.exec(line)) || [];
    const last = edits.at(-1);
    if (path) {
      if (verb === 'Move to' && last) last.mode = 'remove';
      if (verb === 'Update File') edits.push({ path, mode: 'modify', growth: 0 });
      else edits.push({ path, mode: verb === 'Delete File' ? 'remove' : 'replace' });
    } else if (last?.growth !== undefined && line.startsWith('+')) last.growth += line.length;
    else if (last?.growth !== undefined && line.startsWith('-')) last.growth -= line.length;
  }
  return edits;
}
