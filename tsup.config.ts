import { defineConfig, type Options } from 'tsup';
import { notices } from './scripts/notices.js';

const shared: Options = { platform: 'node', target: 'node20', silent: true, removeNodeProtocol: false };

export default defineConfig([
  {
    ...shared,
    entry: { cli: 'src/entry/cli/main.ts', index: 'src/entry/library/index.ts', roo: 'src/hosts/roo/library.ts' },
    format: 'esm',
    splitting: true,
    dts: { entry: { index: 'src/entry/library/index.ts', roo: 'src/hosts/roo/library.ts' } },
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
    entry: { 'report-page': 'src/history/report/page/main.ts' },
    format: 'iife',
    platform: 'browser',
    target: 'es2022',
    minify: true,
    silent: true,
    outExtension: () => ({ js: '.js' }),
  },
  // The hook is one CommonJS file with its dependencies inside, because that starts soonest.
  {
    ...shared,
    entry: { hook: 'src/entry/hook.ts' },
    format: 'cjs',
    minify: true,
    shims: true,
    noExternal: [/^(?!node:|chokidar)/],
    esbuildPlugins: [notices],
    esbuildOptions(options) {
      options.mainFields = ['module', 'main'];
    },
  },
]);
