import { fileURLToPath } from 'node:url';
import { defineConfig, type Options } from 'tsup';
import { notices } from './scripts/notices.js';

/** What `src/platform/libraries.cjs` loads on first use. */
const LIBRARIES = ['unbash', 'picomatch', 'jsonc-parser', 'js-yaml', 'acorn', 'smol-toml'];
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

/** What only the server and the watchers load, from `node_modules`. */
const SERVER_PACKAGES = ['@modelcontextprotocol/sdk/*', 'zod', 'chokidar'];

/** Programs are CommonJS with their dependencies inside, because that starts soonest. */
const program: Options = { ...node, format: 'cjs', minify: true, noExternal: [/./] };

export default defineConfig([
  { ...node, entry: PUBLIC, format: 'esm', splitting: true, noExternal: LIBRARIES, dts: true },
  {
    ...program,
    entry: {
      hook: 'src/entry/hook.ts',
      'hook-main': 'src/entry/hook-main.ts',
      program: 'src/entry/cli/program.ts',
      worker: 'src/entry/worker.ts',
    },
    shims: true,
    esbuildOptions(options) {
      options.external = ['./vendor/*', './hook-main.cjs', ...SERVER_PACKAGES];
      options.alias = {
        ...Object.fromEntries(LIBRARIES.map((name) => [name, `./vendor/${name}.cjs`])),
        // Only proper-lockfile asks for it, and the lock hands that a file system of its own.
        'graceful-fs': 'node:fs',
      };
    },
  },
  {
    ...program,
    entry: Object.fromEntries(LIBRARIES.map((name) => [`vendor/${name}`, sourceOf(name)])),
  },
  {
    ...node,
    entry: {
      cli: 'src/entry/cli/main.ts',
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
