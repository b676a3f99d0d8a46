/** Keeps V8's bytecode for the hook's bundles between runs. Whatever goes wrong here, the bundle runs from source. */
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { isAbsolute, sep } from 'node:path';
import { Script } from 'node:vm';
import { fileKey } from '../support/fnv.js';

/** Now and then a run adds what it compiled, so that paths which a kind of call takes only sometimes get in too. */
const TOP_UP_CHANCE = 1 / 64;

export interface Compiled {
  script: Script;
  /** Call it after the bundle has done its work, since V8 compiles a function only when it is first called. */
  keep(kind: string): void;
}

interface Kept {
  /** The kinds of call whose functions the bytecode holds. */
  kinds: string[];
  bytecode: Buffer;
}

/** Bytecode runs unchecked, so it lies only where the bundle does, or in a folder that is this user's alone. */
export function cacheFolder(dist: string): string | undefined {
  try {
    accessSync(dist, constants.W_OK);
    return dist;
  } catch {
    const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
    const base = [XDG_CACHE_HOME, LOCALAPPDATA, HOME && `${HOME}/.cache`].find((dir) => dir && isAbsolute(dir));
    return base && privateFolder(`${base}${sep}orch${sep}${fileKey(dist)}`);
  }
}

function privateFolder(path: string): string | undefined {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const { uid, mode } = statSync(path);
    return !process.getuid || (uid === process.getuid() && (mode & 0o022) === 0) ? path : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The file is `<key>\t<kind>\t...\n` and then the bytecode twice. V8 does not checksum bytecode and crashes on a
 * damaged copy, and comparing two copies is far quicker than any checksum that JavaScript could compute.
 */
function read(path: string, key: string): Kept | undefined {
  try {
    if (!existsSync(path)) return undefined;
    const file = readFileSync(path);
    const start = file.indexOf(10) + 1;
    const [found, ...kinds] = file.toString('latin1', 0, start).trimEnd().split('\t');
    const middle = start + ((file.length - start) >> 1);
    const bytecode = file.subarray(start, middle);
    return found === key && middle > start && bytecode.equals(file.subarray(middle)) ? { kinds, bytecode } : undefined;
  } catch {
    return undefined;
  }
}

function write(path: string, header: string, script: Script): void {
  const temporary = `${path}.${process.pid}.tmp`;
  // Opened first, so that a folder that refuses costs no serialising.
  const fd = openSync(temporary, 'w', 0o644);
  try {
    try {
      const bytecode = script.createCachedData();
      // V8 copies bytecode that is not aligned.
      const line = Buffer.from(`${header.padEnd(header.length | 7)}\n`, 'latin1');
      writeFileSync(fd, Buffer.concat([line, bytecode, bytecode]));
    } finally {
      closeSync(fd);
    }
    renameSync(temporary, path);
  } catch {
    rmSync(temporary, { force: true });
  }
}

/** Compiles a bundle in `dist`. It is ASCII, and its first line is a hash of the rest: V8 compares only lengths. */
export function compileBundle(dist: string, name: string, folder: string | undefined): Compiled {
  const filename = `${dist}${sep}${name}`;
  const source = readFileSync(filename, 'latin1');
  const key = `${source.slice(0, source.indexOf('\n'))} ${process.versions.v8}`;
  const path = folder && `${folder}${sep}${name}.${process.version}-${process.arch}.bytecode`;
  const kept = path ? read(path, key) : undefined;
  const script = new Script(source, { filename, cachedData: kept?.bytecode });
  const kinds = kept && !script.cachedDataRejected ? kept.kinds : [];
  return {
    script,
    keep(kind: string): void {
      if (!path || (kinds.includes(kind) && Math.random() >= TOP_UP_CHANCE)) return;
      try {
        write(path, [key, ...new Set([...kinds, kind])].join('\t'), script);
      } catch {
        // The next run is slower, and no less right.
      }
    },
  };
}
