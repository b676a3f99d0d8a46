#!/usr/bin/env node
import { createRequire } from 'node:module';

const load = createRequire(import.meta.url);
const [command, host, ...rest] = process.argv.slice(2);

// A hook goes straight to its own bundle, so that it behaves as the wired one does and loads no more.
if (command === 'hook' && host && !host.startsWith('-') && rest.length === 0) {
  process.argv.splice(2, 1);
  load('./hook.cjs');
} else {
  const { run }: typeof import('./program.js') = load('./program.cjs');
  // Left alone, V8 lets garbage pile up to three times the live heap. Set last, since it voids Node's own code cache.
  process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=50');
  await run(process.argv);
}
