/**
 * The program that runs one handler of a module. It is text, so that it also works where `orch` is bundled into another
 * program. A job comes on standard input, and a report leaves on descriptor 3. Files are taken from the job alone.
 */

/** For loading a module and running its handler. */
export const LIMIT_MS = 2000;

/** Ends the process and whatever it has started. Windows has no process groups. */
const END = `process.kill(process.platform === 'win32' ? process.pid : -process.pid, 'SIGKILL')`;

/** In a thread of its own, so it works while the module blocks, and after the hook has been killed. */
const WATCHDOG = `
Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${LIMIT_MS});
try {
  require('node:fs').writeSync(3, '{"hung":true}\\n');
} finally {
  ${END};
}`;

export const RUNNER: string = String.raw`(() => {
const { readFileSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { dirname } = require('node:path');
const { fileURLToPath } = require('node:url');
const { SourceTextModule, SyntheticModule } = require('node:vm');
const { Worker } = require('node:worker_threads');
const { stringify } = JSON;
const { files, handler, args } = JSON.parse(readFileSync(0, 'utf8'));
new Worker(${JSON.stringify(WATCHDOG)}, { eval: true, execArgv: [] });

const isData = (value) => /^\[object (Object|Array|String|Number|Boolean|Null|Undefined)]$/.test({}.toString.call(value));
function finish(report) {
  writeFileSync(3, stringify(report, (_, value) => (isData(value) ? value : true)) + '\n');
  ${END};
}
const fail = (error) => finish({ error: error instanceof Error ? error.message : String(error) });
process.on('uncaughtException', fail);

const texts = new Map(files);
const modules = new Map();
const unapproved = (name) => new Error('it loads ' + name + ', which is not approved; import it by a literal, relative path');
Module.prototype.load = (path) => {
  throw unapproved(path);
};
for (const name of ['require', 'module', 'exports', '__filename', '__dirname']) delete globalThis[name];

const exporting = (values) =>
  new SyntheticModule(Object.keys(values), function () {
    for (const [name, value] of Object.entries(values)) this.setExport(name, value);
  });
function create(id) {
  if (Module.isBuiltin(id)) {
    const builtin = process.getBuiltinModule(id);
    return exporting({ ...builtin, default: builtin });
  }
  if (/\.json$/i.test(id)) return exporting({ default: JSON.parse(texts.get(id)) });
  const filename = fileURLToPath(id);
  return new SourceTextModule(texts.get(id), {
    identifier: id,
    initializeImportMeta: (meta) => Object.assign(meta, { url: id, filename, dirname: dirname(filename) }),
    importModuleDynamically: (specifier, from) => load(find(specifier, from)),
  });
}
function moduleAt(id) {
  if (!modules.has(id)) modules.set(id, create(id));
  return modules.get(id);
}
function find(specifier, from) {
  if (Module.isBuiltin(specifier)) return moduleAt(specifier);
  const path = /^(\.\.?\/|file:)/.test(specifier) && fileURLToPath(new URL(specifier, from.identifier));
  const url = [...texts.keys()].find((one) => fileURLToPath(one) === path);
  if (!url) throw unapproved(specifier);
  return moduleAt(url);
}
let linking = Promise.resolve();
async function load(module) {
  const link = () => module.status === 'unlinked' && module.link(find);
  linking = linking.then(link, link);
  await linking;
  await module.evaluate();
  return module;
}

async function run() {
  const middleware = (await load(moduleAt(files[0][0]))).namespace.default;
  const handlers = ['pre', 'post'].filter((name) => middleware?.[name]);
  if (handlers.length === 0 || handlers.some((name) => typeof middleware[name] !== 'function')) {
    throw new Error('its default export must be an object with a pre or post function');
  }
  const answer = handlers.includes(handler) ? middleware[handler](...args) : undefined;
  finish(answer instanceof Promise ? { promised: true } : { handlers, answer });
}
run().catch(fail);
})()`;
