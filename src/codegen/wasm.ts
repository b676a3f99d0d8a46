/** Just enough of WebAssembly's binary format for one function on 32-bit integers. */

export type Code = readonly number[];

/** LEB128. The signed form of a number that is not negative reads the same as unsigned. */
function number(value: number): Code {
  const [low, rest] = [value & 0x7f, value >> 7];
  return rest === (low & 0x40 ? -1 : 0) ? [low] : [low | 0x80, ...number(rest)];
}

const operator =
  (opcode: number) =>
  (first: Code, ...rest: Code[]): Code => [...first, ...rest.flatMap((operand) => [...operand, opcode])];

export const add = operator(0x6a);
export const and = operator(0x71);
export const xor = operator(0x73);
export const shiftRight = operator(0x76);
export const rotateRight = operator(0x78);
const isBelow = operator(0x49);

export const int = (value: number): Code => [0x41, ...number(value | 0)];
export const get = (local: number): Code => [0x20, local];
export const set = (local: number, value: Code): Code => [...value, 0x21, local];
export const load = (address: Code, offset: number): Code => [...address, 0x28, 2, ...number(offset)];
export const store = (address: Code, offset: number, value: Code): Code => [
  ...address,
  ...value,
  0x36,
  2,
  ...number(offset),
];

/** Runs `body` at least once, with `counter` going from `from` up to, and short of, `to`. */
export function repeat(counter: number, [from, to, step]: [number, Code, number], ...body: Code[]): Code {
  const next = set(counter, add(get(counter), int(step)));
  return [...set(counter, int(from)), 0x03, 0x40, ...body.flat(), ...next, ...isBelow(get(counter), to), 0x0d, 0, 0x0b];
}

const sized = (bytes: Code): Code => [...number(bytes.length), ...bytes];
const section = (id: number, ...items: Code[]): Code => [id, ...sized([items.length, ...items.flat()])];
const name = (text: string): Code => sized([...Buffer.from(text)]);

/** A module that exports `run(argument)` and `memory`, which begins with `data`. Local 0 is the argument. */
export function assemble({
  pages,
  data,
  locals,
  body,
}: {
  pages: number;
  data: Code;
  locals: number;
  body: Code;
}): Buffer {
  const I32 = 0x7f;
  return Buffer.from([
    ...Buffer.from('\0asm\x01\0\0\0'),
    ...section(1, [0x60, 1, I32, 0]),
    ...section(3, [0]),
    ...section(5, [0, pages]),
    ...section(7, [...name('run'), 0, 0], [...name('memory'), 2, 0]),
    ...section(10, sized([1, locals, I32, ...body, 0x0b])),
    ...section(11, [0, ...int(0), 0x0b, ...sized(data)]),
  ]);
}
