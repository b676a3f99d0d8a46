import { fileURLToPath } from 'node:url';
import { defineConfig, type Options } from 'tsup';
import { notices } from './scripts/notices.js';

/** What `src/platform/libraries.cjs` loads on first use. */
const LIBRARIES = ['unbash', 'picomatch', 'jsonc-parser', 'js-yaml'];
/** The main file of jsonc-parser hides its imports from a bundler. */
const sourceOf = (name: string): string => fileURLToPath(import.meta.resolve(name)).replace(/umd(?=.main\.js$)/, 'esm');
const PUBLIC = { index: 'src/entry/library/index.ts', roo: 'src/hosts/roo/library.ts' };

const node: Options = {
  platform: 'node',
  target: 'node20',
  silent: true,
  removeNodeProtocol: false,
  esbuildPlugins: [notices],
  esbuildOptions(options) {
    options.mainFields = ['module', 'main'];
  },
};

/** The hook is CommonJS with its dependencies inside, because that starts soonest. */
const hook: Options = {
  ...node,
  format: 'cjs',
  minify: true,
  noExternal: [/^(?!node:|chokidar|\.\/(vendor\/|hook-main))/],
};

export default defineConfig([
  {
    ...node,
    entry: { cli: 'src/entry/cli/main.ts', worker: 'src/entry/worker.ts', ...PUBLIC },
    format: 'esm',
    splitting: true,
    noExternal: LIBRARIES,
    dts: { entry: PUBLIC },
  },
  {
    ...hook,
    entry: { hook: 'src/entry/hook.ts', 'hook-main': 'src/entry/hook-main.ts' },
    shims: true,
    esbuildOptions(options) {
      options.external = ['./vendor/*', './hook-main.cjs', 'chokidar'];
      options.alias = {
        ...Object.fromEntries(LIBRARIES.map((name) => [name, `./vendor/${name}.cjs`])),
        // Only proper-lockfile asks for it, and the lock hands that a file system of its own.
        'graceful-fs': 'node:fs',
      };
    },
  },
  {
    ...hook,
    entry: Object.fromEntries(LIBRARIES.map((name) => [`vendor/${name}`, sourceOf(name)])),
  },
  {
    ...node,
    entry: {
      'opencode-plugin': 'src/hosts/opencode/plugin/entry.ts',
      'claude-mod': 'src/hosts/claude/mod/register.ts',
    },
    format: 'esm',
    splitting: false,
  },
  {
    entry: { 'report-page': 'src/history/report/page/main.ts' },
    format: 'iife',
    platform: 'browser',
    target: 'es2022',
    minify: true,
    silent: true,
    outExtension: () => ({ js: '.js' }),
  },
]);
