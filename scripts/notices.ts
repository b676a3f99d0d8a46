import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Options } from 'tsup';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

/** The validators are code that ajv generated. */
const VALIDATOR_SOURCE = 'node_modules/ajv';

/** Shared by the bundles of one build, so that whichever ends last writes the notices of all. */
const bundled = new Set([VALIDATOR_SOURCE]);

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} is bundled but has no licence file`);
  return `== ${name} ${version} (${license}) ==\n\n${readFileSync(join(folder, file), 'utf8').trim()}\n`;
}

/** Writes the licences of the packages inside a bundle to `dist/THIRD-PARTY-NOTICES.txt`. */
export const notices: Plugin = {
  name: 'notices',
  setup(build): void {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      const inputs = Object.values(metafile?.outputs ?? {}).flatMap((output) => Object.keys(output.inputs));
      const folders = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
      for (const folder of folders) bundled.add(folder);
      const texts = new Set([...bundled].map(noticeOf).sort());
      mkdirSync('dist', { recursive: true });
      writeFileSync('dist/THIRD-PARTY-NOTICES.txt', ['The bundles hold these packages.\n', ...texts].join('\n'));
    });
  },
};
