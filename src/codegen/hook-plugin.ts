import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Options } from 'tsup';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

const COLD_ENTRY = 'src/bin/hook-cold.ts';

const SWAPPED: Record<string, string> = {
  'signal-exit': 'src/codegen/shims/nothing.cjs',
  ulid: 'node_modules/ulid/dist/browser/index.js',
};

/** The functions that the cold bundle exports, by the file that defines them. */
function coldExports(): Map<string, string[]> {
  const lines = readFileSync(COLD_ENTRY, 'utf8').matchAll(/export \{([^}]+)\} from '(.+)\.js'/g);
  return new Map(
    [...lines].map(([, names = '', from]) => [resolve('src/bin', `${from}.ts`), names.match(/\w+/g) ?? []]),
  );
}

/**
 * Keeps the hook's bundle lean while the source stays plain imports. Heavy dependencies give way to light ones, and
 * each module listed in `hook-cold.ts` becomes a stub that loads the second bundle when it is first called.
 */
export function leanHook(): Plugin {
  const cold = coldExports();
  return {
    name: 'lean-hook',
    setup(build): void {
      build.onResolve({ filter: /^graceful-fs$/ }, () => ({ path: 'node:fs', external: true }));
      build.onResolve({ filter: /^\.\/hook-cold\.cjs$/ }, ({ path }) => ({ path, external: true }));
      build.onResolve({ filter: /^(signal-exit|ulid)$/ }, ({ path }) => ({ path: resolve(SWAPPED[path] ?? path) }));
      build.onResolve({ filter: /\/sha256\.js$/ }, () => ({ path: resolve('src/support/small-sha256.ts') }));
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const stubs = cold
          .get(path)
          ?.map((name) => `export const ${name} = (...all) => require('./hook-cold.cjs').${name}(...all);`);
        return stubs && { contents: stubs.join('\n'), loader: 'js' };
      });
    },
  };
}
