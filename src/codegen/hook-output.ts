import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Plugin } from './hook-plugin.js';

/** Bytecode suits one machine. An ignore file inside `dist` holds although `package.json` lists that folder. */
const NOT_PACKED = '*.bytecode\n*.bytecode.*.tmp\n';

/** The validators are code that ajv generated. */
const VALIDATOR_SOURCE = 'node_modules/ajv';

/** Shared by the bundles of one build, so that whichever ends last writes the notices of all. */
const bundledPackages = new Set<string>([VALIDATOR_SOURCE]);

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} is bundled into the hook but has no licence file`);
  return `== ${name} ${version} (${license}) ==\n\n${readFileSync(join(folder, file), 'utf8').trim()}\n`;
}

function writeNotices(inputs: readonly string[]): void {
  for (const input of inputs) {
    const folder = /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0];
    if (folder) bundledPackages.add(folder);
  }
  const notices = [...new Set([...bundledPackages].map(noticeOf))].sort();
  writeFileSync('dist/THIRD-PARTY-NOTICES.txt', ["The hook's bundles hold these packages.\n", ...notices].join('\n'));
}

/** Gives a bundle the form that `hook-loader.ts` runs: a line with its hash, then one function. */
export function loadable(code: string): string {
  // esbuild leaves regular expressions as typed, and one wide character makes the whole source slow to decode.
  const ascii = code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const body = `(function(module,require){${ascii}\n})`;
  return `// ${createHash('sha256').update(body).digest('hex').slice(0, 16)}\n${body}`;
}

/** Writes what lies beside the bundles: the licences of the packages inside them, and what npm must leave out. */
export function companions(): Plugin {
  return {
    name: 'hook-companions',
    setup(build): void {
      build.initialOptions.metafile = true;
      build.onEnd(({ metafile }) => {
        mkdirSync('dist', { recursive: true });
        writeFileSync('dist/.npmignore', NOT_PACKED);
        writeNotices(Object.values(metafile?.outputs ?? {}).flatMap(({ inputs }) => Object.keys(inputs)));
      });
    },
  };
}
