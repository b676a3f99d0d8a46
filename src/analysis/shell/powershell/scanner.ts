import { MAX_DEPTH, MAX_TOKENS } from '../limits.js';
import type { Statement } from './syntax.js';

const BLANK = /[^\S\r\n]+|`\r?\n|#[^\r\n]*|<#.*?#>/sy;
const LINE_BREAKS = /[\r\n]+/y;

/** The parser's own rules, passed in to avoid an import cycle. */
export interface Rules {
  statement(scanner: Scanner): Statement;
  /** Reads up to and over `closer`. */
  statements(scanner: Scanner, closer: string): Statement[];
}

/** A position in a script. It only moves forward, and throws a `RangeError` past a limit. */
export class Scanner {
  at = 0;
  private tokens = 0;
  private depth = 0;

  constructor(
    readonly source: string,
    readonly rules: Rules,
  ) {}

  /** Empty at the end. */
  get char(): string {
    return this.source.charAt(this.at);
  }

  /** Every pattern that is passed here must be sticky. */
  sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.source);
  }

  take(pattern: RegExp): string | undefined {
    if (!this.sees(pattern)) return undefined;
    return this.moveTo(pattern.lastIndex);
  }

  /** Gives the text that it passes. */
  moveTo(end: number): string {
    if (++this.tokens > MAX_TOKENS) throw new RangeError('The script has too many tokens.');
    const text = this.source.slice(this.at, end);
    this.at = end;
    return text;
  }

  expect(pattern: RegExp): string {
    return this.take(pattern) ?? this.fail();
  }

  fail(): never {
    throw new SyntaxError(`Unexpected text at ${this.at}.`);
  }

  /** Passes blanks and comments, within the line. */
  skipBlanks(): this {
    while (this.take(BLANK));
    return this;
  }

  skipLines(): this {
    while (this.skipBlanks().take(LINE_BREAKS));
    return this;
  }

  /** Takes what may also stand on a later line, such as `else`. Without it, the line's end is left unread. */
  takeBelow(pattern: RegExp): string | undefined {
    const from = this.at;
    const taken = this.skipLines().take(pattern);
    if (taken === undefined) this.at = from;
    return taken;
  }

  nested<T>(read: () => T): T {
    if (++this.depth > MAX_DEPTH) throw new RangeError('The script is nested too deeply.');
    const result = read();
    this.depth--;
    return result;
  }
}
