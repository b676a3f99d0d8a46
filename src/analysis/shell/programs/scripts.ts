import type { Arg, Call, Effect } from '../model.js';
import { baseName } from '../paths.js';
import { AGENT_PROGRAMS } from './agents.js';
import { rewriting } from './editors.js';
import { among, type Grammar, isLong, parseOptions } from './options.js';
import { SHELLS } from './shells.js';

/** Programs that run an interpreter on this machine, as in `uv run python -c`. */
const RUNNERS = 'uv uvx npx bunx pnpm yarn npm poetry pipenv pdm hatch conda bundle mise';

const WRITES =
  /\.write_(text|bytes)\(|\b(write|append)(Text)?File(Sync)?\(|(?<!std(out|err|in)|buffer|sock(et)?|conn|res|req)\.write\(|\bopen\((?!fileobj)[^()\n]{1,200}, ?(mode ?= ?)?['"][wax][bt+]?['"]|\bfile_put_contents\(|\bos\.(remove|rename|unlink)\(|\bshutil\.(copy\w{0,4}|move|rmtree)\(|\b(unlink|rm|rename|copyFile)Sync\(/;

/** The options that carry an interpreter's inline script, and how to find them. */
function interpreter(program: string): (Grammar & { inline: string }) | undefined {
  if (/^(python|pypy)[\d.]*$/.test(program)) return { inline: 'c', valued: 'c m W X', ordered: true };
  if (among('node nodejs bun tsx ts-node deno', program)) {
    return { inline: 'e p eval print', valued: 'e eval print r require import loader input-type' };
  }
  if (program === 'perl') return { inline: 'e E', valued: 'e E I', attached: 'i M m F C x d D', ordered: true };
  if (program === 'ruby') return { inline: 'e', valued: 'e r I C E', attached: 'i F x W', ordered: true };
  if (program === 'php') return { inline: 'r', valued: 'r d' };
  if (among('Rscript osascript lua julia swift elixir', program)) return { inline: 'e', valued: 'e' };
  if (among('psql fish', program)) return { inline: 'c command', valued: 'c command' };
  if (program === 'mysql') return { inline: 'e execute', valued: 'e execute' };
  return undefined;
}

/** Interpreters. An inline script is searched for plain signs of writing, and not understood any further. */
export function script({ program, args, input }: Call): Effect | undefined {
  const grammar = interpreter(program);
  if (!grammar) return undefined;
  const options = parseOptions(args, grammar);
  const inline = options.values(grammar.inline);
  const { operands } = options;
  if (grammar.inline.includes('print') && options.has('p') && inline.length === 0) inline.push(...operands.slice(0, 1));
  if (program === 'deno' && operands[0]?.value === 'eval') inline.push(...operands.slice(1, 2));
  const hides = inline.filter(isLong);
  if (among('perl ruby', program) && options.has('i')) {
    const files = operands.slice(inline.length > 0 ? 0 : 1);
    const prints = program === 'perl' && options.has('p');
    return { ...rewriting(files, prints ? inline : [], 'perl', options.has('0')), hides };
  }
  const fromInput = inline.length === 0 && !options.has('m') && (operands[0]?.value ?? '-') === '-';
  const code = fromInput ? (input ?? '') : inline.map((arg) => arg.value).join('\n');
  return { kind: WRITES.test(code) ? 'write' : 'other', hides, consumes: fromInput };
}

/** A program that nothing is known about may still be handed a script, a message or a prompt. */
export function unfamiliar({ program, args, input, dir }: Call): Effect {
  const names = args.map((arg) => baseName(arg.value));
  const start = names.findIndex((name) => interpreter(name) !== undefined);
  const inner =
    start < 0 ? undefined : script({ program: names[start] ?? '', args: args.slice(start + 1), input, dir });
  const prompted = [program, ...(among(RUNNERS, program) ? names.slice(0, 3) : [])].some((name) =>
    among(AGENT_PROGRAMS, name),
  );
  const hides = args.filter(({ value }) => (prompted ? /\s/.test(value) : carriesContent(value)));
  return {
    kind: inner?.kind === 'write' && among(RUNNERS, program) ? 'write' : 'other',
    hides: [...hides, ...(inner?.hides ?? []), ...messages(program, args), ...(prompted ? prompts(args) : [])],
    consumes: prompted || inner?.consumes || among(`${SHELLS} gh glab ssh docker kubectl`, program),
  };
}

function prompts(args: Arg[]): Arg[] {
  return args.filter(
    (arg, index) => arg.literal === undefined && among('-p --print --prompt exec run', args[index - 1]?.value ?? ''),
  );
}

/** Shell source for another machine or container, as given to `ssh`, that holds a heredoc, file text or a script. */
function carriesContent(value: string): boolean {
  if (/<<[<-]? ?['"\\]?\w/.test(value)) return true;
  if (/\b(echo|printf) /.test(value) && />(?!&| ?\/dev\/)|\btee /.test(value)) return true;
  return (
    isLong({ value, literal: value, glob: false, spans: [] }) && /\b(python[\d.]*|node|perl|ruby) -[ce] /.test(value)
  );
}

function messages(program: string, args: Arg[]): Arg[] {
  const forge = among('gh glab hub jj hg svn gt', program) ? 'b t n d c f F field raw-field ' : '';
  // The `-m` of pytest selects tests, so it is part of which check was run.
  const short = program === 'pytest' || args.some((arg) => arg.value === 'pytest') ? '' : 'm ';
  const valued = `${forge}${short}message body title notes description comment subject prompt`;
  return parseOptions(args, { valued }).values(valued).filter(isLong);
}
