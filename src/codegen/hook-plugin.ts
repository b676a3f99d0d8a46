import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Options } from 'tsup';

export type Plugin = NonNullable<Options['esbuildPlugins']>[number];

/** Files in `src/bin` that each list the functions of a bundle which loads on first use. */
export const LAZY_BUNDLES: readonly string[] = ['hook-shell', 'hook-cold'];

const SWAPPED: Record<string, string> = {
  'signal-exit': 'src/codegen/shims/nothing.cjs',
  retry: 'src/codegen/shims/one-attempt.cjs',
  ulid: 'node_modules/ulid/dist/browser/index.js',
};

/** The hook holds the lock synchronously, so the timer that would refresh it could never fire. */
const NO_TIMERS = 'const setTimeout = () => ({}), clearTimeout = () => {};';

/** Code that stands in for each function of `bundles`, by the file that defines it. */
function stubsFor(bundles: readonly string[]): Map<string, string> {
  const stubs = new Map<string, string>();
  for (const bundle of bundles) {
    const lines = readFileSync(`src/bin/${bundle}.ts`, 'utf8').matchAll(/export \{([^}]+)\} from '(.+)\.js'/g);
    for (const [, names = '', from] of lines) {
      const path = resolve('src/bin', `${from}.ts`);
      const stub = (name: string): string =>
        `export const ${name} = (...all) => require('./${bundle}.cjs').${name}(...all);`;
      stubs.set(path, (stubs.get(path) ?? '') + names.replace(/\W*(\w+)\W*/g, (_, name: string) => stub(name)));
    }
  }
  return stubs;
}

/**
 * Keeps one of the hook's bundles lean while the source stays plain imports. Heavy dependencies give way to light
 * ones, and each function listed in one of `lazy` becomes a stub that loads that bundle when it is first called.
 * The other exports of such a function's module are bundled as usual, if anything uses them.
 */
export function leanHook(lazy: readonly string[]): Plugin {
  const stubs = stubsFor(lazy);
  return {
    name: 'lean-hook',
    setup(build): void {
      build.onResolve({ filter: /^(graceful-fs|path)$/ }, ({ path }) => ({
        path: path === 'path' ? 'node:path' : 'node:fs',
        external: true,
      }));
      build.onResolve({ filter: /^\.\/hook-\w+\.cjs$/ }, ({ path }) => ({ path, external: true }));
      build.onResolve({ filter: /^(signal-exit|retry|ulid)$/ }, ({ path }) => ({
        path: resolve(SWAPPED[path] ?? path),
      }));
      build.onResolve({ filter: /\/sha256\.js$/ }, () => ({ path: resolve('src/support/small-sha256.ts') }));
      build.onResolve({ filter: /^real:/ }, ({ path }) => ({
        path: path.slice(5),
        suffix: '?real',
        sideEffects: false,
      }));
      build.onLoad({ filter: /proper-lockfile[\\/]lib[\\/]lockfile\.js$/ }, ({ path }) => ({
        contents: NO_TIMERS + readFileSync(path, 'utf8'),
      }));
      build.onLoad({ filter: /\.ts$/ }, ({ path, suffix }) => {
        const code = suffix ? undefined : stubs.get(path);
        return code ? { contents: `${code}export * from ${JSON.stringify(`real:${path}`)};`, loader: 'js' } : undefined;
      });
    },
  };
}
