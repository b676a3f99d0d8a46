/** A name and its value as separate words: `netlify env:set NAME x`, `setx NAME x`, `deploy --name NAME --value x`. */
import { unlessHarmless } from './harmless.js';
import { isVariable, secrecyOf } from './names.js';
import type { Span } from './spans.js';
import { secretIn } from './values.js';
import { inputSecrets, type Pipeline, type Word } from './words.js';

/** Every command that this file knows holds one of these, in lower case. */
export const SETTER_HINTS: readonly string[] = ['set', 'env', 'secret', 'var', 'config', 'put', 'write', 'value', 'kv'];

const STORE = '(?:env|environment|secrets?|vars?|variables?|config|configure|settings?|param(?:eter)?s?|kv|keys?)';
const VERB = '(?:set|add|put|create|update|write)';
/** What comes just before the name. It is tried on a word with the one before it. */
const SETS = new RegExp(
  `(?:\\b${STORE}[ :-]${VERB}|\\bset[ :_-]?${STORE}|\\bgit config|\\b(?:npm|pnpm|yarn) set|\\b(?:setx|set-item|set-variable))(?:\\.exe)?$`,
  'i',
);
/** Flags whose value says where a setting goes. */
const ADDRESS_FLAGS =
  /^(?:-[aRn]|--(?:app|repo|org|env|environment|context|scope|project|site|stack|config|file|region|profile|namespace|type|name|key|[a-z]+-(?:name|id|group)))$/;
const VALUE_FLAG = /^(?:--(?:[a-z]+-)?value|-Value|-SecretValue)(?:=|$)/;
/** These count only beside a secret's name. */
const DATA_FLAG = /^(?:\/d|-string|--?(?:val|data|body|text|to))$/;
const GIVES = /^(?:(?:--)?h?set|put|write|store|config|auth|login|--arg)$/i;
/** Flags whose value is a message or a test's name. */
const PROSE_FLAG = /^(?:-a?m|-[tkg]|--(?:message|title|description|grep|testNamePattern))$/;
/** What may stand before a command in a script. */
const KEYWORDS = ['then', 'do', 'else', 'and', 'or', 'begin', '{'];
/** Programs whose arguments are only ever names, of files, packages or variables. */
const NAMERS =
  /^(?:[ef]?grep|rg|ag|ack|git|echo|printf|unset|printenv|export|for|read|test|\[+|ls|cat|cp|mv|rm|ln|diff|wc|which)$/;

const bare = ({ raw }: Word): string => raw.replace(/^\\?["']|\\?["']$/g, '');
const isFlag = ({ raw }: Word): boolean => /^(?:-|\/[A-Za-z]$)/.test(raw);

function beforeRedirect(words: Word[]): Word[] {
  const at = words.findIndex(({ raw }) => /^(?:[\d&]?[<>]|#)/.test(raw));
  return at < 0 ? words : words.slice(0, at);
}

function operandsOf(args: Word[]): Word[] {
  return args.filter((word, i) => !isFlag(word) && !ADDRESS_FLAGS.test(args[i - 1]?.raw ?? ''));
}

/** Where the arguments start, if the command sets something. */
function settingAt(words: Word[], isProse: boolean): number | undefined {
  const [first, second = ''] = words.map(({ raw }) => raw);
  // As fish and a Dockerfile do it, unlike `set -euo pipefail`.
  const hasScope = /^-[gUlxf]+$|^--[a-z]+$/.test(second);
  if ((first === 'set' || first === 'ENV') && (hasScope || (!isProse && isVariable(second)))) return 1;
  const at = words.findIndex(({ raw }, i) => !raw.includes(' ') && SETS.test(`${words[i - 1]?.raw ?? ''} ${raw}`));
  if (at < 0) return undefined;
  if (words.some(({ raw }) => /^(?:--(?:get|unset)[a-z-]*|get|unset)$/.test(raw))) return undefined;
  return words[at + 1]?.raw === 'set' ? at + 2 : at + 1;
}

/** All that follows the name, unless it is harmless. */
function settingValues(text: string, args: Word[], isProse: boolean): Span[] {
  const operands = operandsOf(args);
  const [first = '', second = ''] = operands.map(bare);
  // An app may be named first, as in `cf set-env shop NAME x`.
  const [name, ...values] = operands.slice(operands.length > 2 && !isVariable(first) && isVariable(second) ? 1 : 0);
  if (!name || name.raw.includes('=') || (isProse && !isVariable(bare(name)))) return [];
  return values
    .slice(0, isProse ? 1 : undefined)
    .filter(({ raw }) => !/^["']?[A-Z][A-Z\d_]+=[^=]/.test(raw))
    .flatMap((value) =>
      value === values[0] &&
      secrecyOf(bare(name)) === 'strong' &&
      !/^(?:production|preview|development)$/.test(value.raw)
        ? secretIn(text, value.start, value.end)
        : unlessHarmless(text, bare(name), value),
    );
}

/** In any other command, the word after `DB_PASSWORD`, or after a verb such as `set` and a name such as `db/password`. */
function afterSecretNames(text: string, words: Word[]): Span[] {
  if (words.some(({ raw }, i) => i < 3 && NAMERS.test(raw))) return [];
  const verbAt = words.findIndex(({ raw }) => GIVES.test(raw));
  return words.flatMap((word, i) => {
    const name = bare(word);
    if (i === 0 || !/^[\w/][\w./:-]*$/.test(name) || secrecyOf(name) !== 'strong') return [];
    // As `set-password ada x` shows, the value need not come first.
    if (/^(?:set|add|store|change|reset|update)[-_:]/.test(name)) {
      return operandsOf(words.slice(i + 1))
        .slice(-1)
        .flatMap((value) => unlessHarmless(text, name, value));
    }
    const isFlagged = DATA_FLAG.test(words[i + 1]?.raw ?? '');
    const value = words[i + (isFlagged ? 2 : 1)];
    // After a flag, as in `docker run -e API_TOKEN app`, a variable's name stands alone.
    const isBareVariable = isVariable(name) && name.includes('_') && !isFlag(words[i - 1] as Word);
    const isGiven = isFlagged || isBareVariable || (verbAt > 0 && verbAt < i);
    return value && isGiven && !isFlag(value) && !value.raw.includes('=') ? unlessHarmless(text, name, value) : [];
  });
}

function flaggedValues(text: string, words: Word[]): Span[] {
  return words.flatMap((word, i) => {
    const flag = VALUE_FLAG.exec(word.raw)?.[0];
    const value = flag?.endsWith('=') ? { ...word, start: word.start + flag.length } : flag && words[i + 1];
    return value && text[value.start] !== '-' ? unlessHarmless(text, '', value) : [];
  });
}

/** In prose, which is full of "set" and "config", only a command with a name such as `DB_HOST` counts. */
function settingsIn(text: string, pipeline: Pipeline, isProse: boolean): Span[] {
  const spans: Span[] = [];
  let sets = false;
  for (const whole of pipeline) {
    const words = beforeRedirect(KEYWORDS.includes(whole[0]?.raw ?? '') ? whole.slice(1) : whole);
    const at = settingAt(words, isProse);
    if (at !== undefined) spans.push(...settingValues(text, words.slice(at), isProse));
    else if (!isProse) spans.push(...afterSecretNames(text, words));
    spans.push(...flaggedValues(text, words));
    sets ||= at !== undefined;
  }
  return sets ? [...spans, ...inputSecrets(text, pipeline)] : spans;
}

export function findSettings(text: string, pipelines: readonly Pipeline[], isProse: boolean): Span[] {
  const sentences = pipelines
    .flat()
    .flatMap((words) => words.filter((_, i) => PROSE_FLAG.test(words[i - 1]?.raw ?? '')));
  return pipelines.flatMap((pipeline) => {
    const at = pipeline[0]?.[0]?.start ?? 0;
    return settingsIn(text, pipeline, isProse || sentences.some(({ start, end }) => start < at && at < end));
  });
}
