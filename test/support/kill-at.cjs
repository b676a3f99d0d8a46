/**
 * Preloaded into the hook: SIGKILLs it just before its KILL_AT-th change to the file system. A write counts twice,
 * the second time dying after the share TEAR of its bytes (never all of them).
 */
const fs = require('node:fs');

const WRITES = ['writeSync', 'writeFileSync', 'appendFileSync'];
const OTHERS = 'openSync mkdirSync renameSync rmdirSync rmSync unlinkSync linkSync copyFileSync fsyncSync'.split(' ');
let steps = 0;
let inside = false;

const isDue = () => ++steps === Number(process.env.KILL_AT);
const die = () => process.kill(process.pid, 'SIGKILL');

for (const name of [...WRITES, ...OTHERS]) {
  const real = fs[name];
  fs[name] = (target, data, ...rest) => {
    if (inside || target === 1 || (name === 'openSync' && data === 'r')) return real(target, data, ...rest);
    inside = true;
    try {
      if (isDue()) die();
      if (WRITES.includes(name) && isDue()) {
        const bytes = Buffer.from(data);
        const part = bytes.subarray(0, Math.floor((bytes.length - 1) * Number(process.env.TEAR)));
        if (name === 'writeSync') real(target, part);
        else real(target, part, ...rest);
        die();
      }
      return real(target, data, ...rest);
    } finally {
      inside = false;
    }
  };
}
