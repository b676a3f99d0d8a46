import { defineConfig, type Options } from 'tsup';
import { leanHook } from './src/codegen/hook-plugin.js';

const shared: Options = { platform: 'node', target: 'node20', silent: true, removeNodeProtocol: false };

/** The hook is CommonJS with its dependencies inside, because that starts soonest. */
const hook: Options = {
  ...shared,
  format: 'cjs',
  minify: true,
  noExternal: [/^(?!node:|\.\/hook-cold)/],
  esbuildOptions(options) {
    options.mainFields = ['module', 'main'];
  },
};

export default defineConfig([
  { ...shared, entry: { cli: 'src/bin/cli.ts' }, format: 'esm', splitting: true },
  { ...hook, entry: { hook: 'src/bin/hook.ts' }, esbuildPlugins: [leanHook()] },
  { ...hook, entry: { 'hook-cold': 'src/bin/hook-cold.ts' } },
]);
