/** SHA-256 (FIPS 180-4, 6.2.2) of a padded message, as WebAssembly, for `src/support/small-sha256.ts`. */
import {
  add,
  and,
  assemble,
  type Code,
  get,
  int,
  load,
  repeat,
  rotateRight,
  set,
  shiftRight,
  store,
  xor,
} from './wasm.js';

/** Where things lie in memory. */
const AT = { round: 0, start: 256, state: 288, schedule: 320, message: 576 };
const PAGES = 5;

/** The locals. `T` counts words, by their offsets. */
const [LENGTH, BLOCK, T, SUM, A, B, C, D, E, F, G, H] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] as const;
const WORKING = [A, B, C, D, E, F, G, H];

/** The first 32 fractional bits of the roots of the first primes (4.2.2 and 5.3.3), as memory holds them. */
function rootBits(count: number, root: (prime: number) => number): Code {
  const primes: number[] = [];
  for (let n = 2; primes.length < count; n++) if (primes.every((prime) => n % prime !== 0)) primes.push(n);
  return primes.flatMap((prime) => [0, 8, 16, 24].map((shift) => (((root(prime) % 1) * 2 ** 32) >>> shift) & 0xff));
}

const turns = (word: Code, ...counts: number[]): Code[] => counts.map((count) => rotateRight(word, int(count)));
const sigma = (word: Code, a: number, b: number, shift: number): Code =>
  xor(shiftRight(word, int(shift)), ...turns(word, a, b));
const bigSigma = (word: Code, a: number, ...rest: number[]): Code =>
  xor(rotateRight(word, int(a)), ...turns(word, ...rest));
/** SHA-256 is big-endian, and WebAssembly's memory is not. */
const swapped = (word: Code): Code =>
  xor(and(rotateRight(word, int(24)), int(0x00ff00ff)), and(rotateRight(word, int(8)), int(0xff00ff00)));

const eachWord = (from: number, to: number, ...body: Code[]): Code => repeat(T, [from * 4, int(to * 4), 4], ...body);
const scheduled = (back: number): Code => load(get(T), AT.schedule - back * 4);
const stateWord = (index: number): Code => load(int(index * 4), AT.state);

function round(): Code[] {
  const choice = xor(and(get(E), xor(get(F), get(G))), get(G));
  const majority = xor(and(get(B), get(C)), and(get(B), get(D)), and(get(C), get(D)));
  return [
    set(SUM, add(get(H), bigSigma(get(E), 6, 11, 25), choice, load(get(T), AT.round), scheduled(0))),
    ...[H, G, F, E, D, C, B].map((local) => set(local, get(local - 1))),
    set(E, add(get(E), get(SUM))),
    // The old A, B and C have moved on to B, C and D.
    set(A, add(get(SUM), bigSigma(get(B), 2, 13, 22), majority)),
  ];
}

function block(): Code[] {
  const expanded = add(sigma(scheduled(2), 17, 19, 10), scheduled(7), sigma(scheduled(15), 7, 18, 3), scheduled(16));
  return [
    eachWord(0, 16, store(get(T), AT.schedule, swapped(load(add(get(BLOCK), get(T)), AT.message)))),
    eachWord(16, 64, store(get(T), AT.schedule, expanded)),
    ...WORKING.map((local, index) => set(local, stateWord(index))),
    eachWord(0, 64, ...round()),
    ...WORKING.map((local, index) => store(int(index * 4), AT.state, add(stateWord(index), get(local)))),
  ];
}

/** The source of `sha256-kernel.generated.js`. */
export function sha256Kernel(): string {
  const body = [
    eachWord(0, 8, store(get(T), AT.state, load(get(T), AT.start))),
    repeat(BLOCK, [0, get(LENGTH), 64], ...block()),
    eachWord(0, 8, store(get(T), AT.state, swapped(load(get(T), AT.state)))),
  ].flat();
  const data = [...rootBits(64, Math.cbrt), ...rootBits(8, Math.sqrt)];
  const base64 = assemble({ pages: PAGES, data, locals: H, body }).toString('base64');
  return `export const KERNEL="${base64}",MESSAGE_AT=${AT.message},DIGEST_AT=${AT.state};\n`;
}
