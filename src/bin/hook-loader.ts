/** What `init` wires: `node hook.cjs HOST`. This file is compiled on every run, so it only loads the others. */
import { type Compiled, cacheFolder, compileBundle } from './code-cache.js';

const folder = cacheFolder(__dirname);
const compiled: Compiled[] = [];
const loaded = new Map<string, unknown>();

/** Each costs a tenth or more of Node's start, so it loads when it is first used rather than when it is imported. */
const HEAVY = ['node:child_process', 'node:crypto', 'node:zlib'];

function builtin(id: string): unknown {
  if (!HEAVY.includes(id)) return require(id);
  // A bundled `import * as` copies its module's own keys and prototype.
  return new Proxy({}, { get: (_, name) => require(id)[name], getPrototypeOf: () => require(id) });
}

/** The `require` of the hook's bundles, each of which is a function of `module` and `require`. */
function load(id: string): unknown {
  if (!loaded.has(id)) loaded.set(id, id.startsWith('./') ? runBundle(id.slice(2)) : builtin(id));
  return loaded.get(id);
}

function runBundle(name: string): unknown {
  const bundle = compileBundle(__dirname, name, folder);
  const holder = { exports: {} };
  bundle.script.runInThisContext()(holder, load);
  compiled.push(bundle);
  return holder.exports;
}

const kind = (load('./hook-main.cjs') as typeof import('./hook.js')).main();
if (kind !== undefined) {
  for (const bundle of compiled) bundle.keep(kind);
  // Every write was synchronous, so nothing is lost by skipping Node's orderly teardown.
  process.exit();
}
