/**
 * Preloaded into the server. While `$HOME/armed` holds `POINT SIGNAL`, it sends itself that signal at that point of
 * a request, after renaming the file to `fired`.
 */
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');

const { readFileSync, writeFileSync, renameSync } = fs;
const armed = `${process.env.HOME}/armed`;
let inRequest = false;

function reach(point) {
  const [at, signal] = inRequest && fs.existsSync(armed) ? readFileSync(armed, 'utf8').split(' ') : [];
  if (at !== point) return;
  renameSync(armed, `${process.env.HOME}/fired`);
  if (signal === 'throw') throw new Error('a scripted failure');
  process.kill(process.pid, signal);
}

fs.readFileSync = (path, ...rest) => {
  const read = readFileSync(path, ...rest);
  if (String(path).endsWith('.taken')) {
    inRequest = true;
    reach('taken');
  }
  return read;
};

fs.renameSync = (from, to) => {
  if (/(?<!gemini)\/lock$/.test(to)) reach('decided');
  return renameSync(from, to);
};

fs.writeFileSync = (path, ...rest) => {
  if (String(path).endsWith('.unsent')) {
    reach('appended');
    inRequest = false;
  }
  return writeFileSync(path, ...rest);
};

syncBuiltinESMExports();
