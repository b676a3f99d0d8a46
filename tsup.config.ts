import { defineConfig, type Options } from 'tsup';
import { companions, loadable } from './src/codegen/hook-output.js';
import { LAZY_BUNDLES, leanHook } from './src/codegen/hook-plugin.js';

const shared: Options = { platform: 'node', target: 'node20', silent: true, removeNodeProtocol: false };

/** The hook is CommonJS with its dependencies inside, because that starts soonest. See docs/performance.md. */
const hook: Options = { ...shared, format: 'cjs', minify: true };

function bundle(name: string, source: string, lazy: readonly string[]): Options {
  return {
    ...hook,
    entry: { [name]: `src/bin/${source}.ts` },
    noExternal: [/^(?!node:|\.\/hook-\w+\.cjs)/],
    esbuildPlugins: [leanHook(lazy), companions()],
    plugins: [{ name: 'loadable', renderChunk: (code) => ({ code: loadable(code) }) }],
    esbuildOptions(options) {
      options.mainFields = ['module', 'main'];
    },
  };
}

export default defineConfig([
  {
    ...shared,
    entry: { cli: 'src/bin/cli.ts', index: 'src/index.ts', roo: 'src/hosts/roo/index.ts' },
    format: 'esm',
    splitting: true,
    // Types take longer than all the rest, and only an install needs them.
    dts: process.env.npm_lifecycle_event === 'prepare' && {
      entry: { index: 'src/index.ts', roo: 'src/hosts/roo/index.ts' },
    },
  },
  {
    ...shared,
    entry: {
      'opencode-plugin': 'src/hosts/opencode/plugin/entry.ts',
      'claude-mod': 'src/hosts/claude/mod/register.ts',
    },
    format: 'esm',
    splitting: false,
  },
  {
    entry: { 'report-page': 'src/report/page/main.ts' },
    format: 'iife',
    platform: 'browser',
    target: 'es2022',
    minify: true,
    silent: true,
    outExtension: () => ({ js: '.js' }),
  },
  { ...hook, entry: { hook: 'src/bin/hook-loader.ts' } },
  bundle('hook-main', 'hook', LAZY_BUNDLES),
  // A lazy bundle leans only on those listed before it, so no two load each other.
  ...LAZY_BUNDLES.map((name, index) => bundle(name, name, LAZY_BUNDLES.slice(0, index))),
]);
