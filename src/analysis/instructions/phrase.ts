/**
 * Matches phrases word by word. As regular expressions, the same phrases take a new process 100 ms to compile.
 *
 * A phrase is steps with spaces between them:
 *
 *   a|b_c    the word `a`, or the words `b c`        NAME   any choice in the vocabulary's list of that name
 *   *ing     a word with that ending; `*` is any     x?     optional
 *   !x       `x` does not come next                  <!x    `x` is not the word before
 *   ~5       up to five words of the same clause     $      the clause ends
 *   ^        a clause starts                         ^^     the sentence starts
 *   >        a request starts: as `^`, or after the vocabulary's `ASKING`
 *
 * The vocabulary's `FILLER` words may stand before a start.
 */
const MAX_FILLERS = 3;

type Words = readonly string[];

/** The positions at which a step may end, if it begins at `at`. */
type Step = (words: Words, at: number) => number[];

const fits = (wanted: string, word: string | undefined): boolean =>
  wanted.startsWith('*')
    ? word !== undefined && word !== ',' && word.length >= wanted.length && word.endsWith(wanted.slice(1))
    : wanted === word;

function gap(most: number): Step {
  return (words, at) => {
    const ends = [at];
    for (let end = at; end < at + most && fits('*', words[end]); end++) ends.push(end + 1);
    return ends;
  };
}

export class Phrases {
  private readonly steps = new Map<string, Step>();
  private readonly phrases = new Map<string, Step[]>();

  constructor(private readonly vocabulary: Readonly<Record<string, string>>) {}

  /** Takes time in proportion to the number of words: no position is tried twice for a step. */
  occurs(phrase: string, words: Words): boolean {
    const steps = this.phrases.get(phrase) ?? phrase.split(/\s+/).map((source) => this.step(source));
    this.phrases.set(phrase, steps);
    let positions: Iterable<number> = words.keys();
    for (const step of steps) {
      const next = new Set<number>();
      for (const at of positions) for (const end of step(words, at)) next.add(end);
      if (next.size === 0) return false;
      positions = next;
    }
    return true;
  }

  /** Parsed when first reached, which most steps never are. */
  private step(source: string): Step {
    return (words, at) => {
      const step = this.steps.get(source) ?? this.parse(source);
      this.steps.set(source, step);
      return step(words, at);
    };
  }

  private parse(source: string): Step {
    const where =
      (holds: (words: Words, at: number) => boolean): Step =>
      (words, at) =>
        holds(words, at) ? [at] : [];
    if (source === '$') return where((words, at) => (words[at] ?? ',') === ',');
    if (source === '^^') return where((words, at) => this.startOf(words, at) === 0);
    if (source === '^') return where((words, at) => this.startsClause(words, at));
    if (source === '>') return where((words, at) => this.startsClause(words, at) || this.follows('ASKING', words, at));
    if (source.startsWith('~')) return gap(Number(source.slice(1)));
    if (source.startsWith('<!')) return where((words, at) => !this.follows(source.slice(2), words, at));
    if (source.startsWith('!')) return where((words, at) => this.step(source.slice(1))(words, at).length === 0);
    if (source.endsWith('?')) return (words, at) => [at, ...this.step(source.slice(0, -1))(words, at)];
    return this.choice(source);
  }

  private choice(source: string): Step {
    const expand = (one: string): string[] =>
      /^[A-Z]/.test(one) ? (this.vocabulary[one] as string).split(/\s+/).flatMap(expand) : [one];
    const choices = source.split('|').flatMap(expand);
    const single = new Set(choices);
    const others = choices.filter((one) => /[_*]/.test(one)).map((one) => one.split('_'));
    return (words, at) => {
      const ends = single.has(words[at] ?? '') ? [at + 1] : [];
      for (const run of others) if (run.every((wanted, n) => fits(wanted, words[at + n]))) ends.push(at + run.length);
      return ends;
    };
  }

  /** Whether one or two words that end at `at` are among the choices. */
  private follows(choices: string, words: Words, at: number): boolean {
    const step = this.step(choices);
    return step(words, at - 1).includes(at) || step(words, at - 2).includes(at);
  }

  private startOf(words: Words, at: number): number {
    let start = at;
    while (at - start < MAX_FILLERS && this.follows('FILLER', words, start)) start--;
    return start;
  }

  private startsClause(words: Words, at: number): boolean {
    return (words[this.startOf(words, at) - 1] ?? ',') === ',';
  }
}
