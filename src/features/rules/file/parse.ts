import { compileScope, firstTooIntricate, flawInGlob, type Scope, tidyGlob } from '../../../analysis/scope/compile.js';
import { ORCHESTRATION } from '../../../platform/project.js';
import { clip, looseKey, oneLine } from '../../../platform/text.js';
import { failAt, inFile } from '../../../platform/yaml/events.js';
import { isEmpty, type Node, pairOf, parseYaml, type Scalar } from '../../../platform/yaml/tree.js';
import type { Mode, NamedCommand, Rule, Trigger } from '../rule.js';
import { namedCommand } from './command.js';
import type { RuleEntry } from './format.js';

const MAX_RULES = 500;
const MAX_ITEMS = 50;
const MAX_SAY_CHARS = 500;
const ID = /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u;

type Key = keyof RuleEntry;

const TRIGGERS = ['run', 'edit', 'read', 'commit', 'stop'] as const;
const KEYS: readonly Key[] = ['id', ...TRIGGERS, 'exact', 'adds', 'branch', 'unless_passed', 'mode', 'say'];
const OTHER_NAMES: Record<string, Key> = { message: 'say', reason: 'say', branches: 'branch', name: 'id' };
const MODE_WORDS: [RegExp, Mode][] = [
  [/^(deny|block|error|)$/, 'deny'],
  [/^(ask|confirm|prompt)$/, 'ask'],
  [/^warn(ing)?$/, 'warn'],
];

const quoted = (text: string): string => JSON.stringify(clip(text, 60));

/** Reads one rule, and fails at the line of whatever is wrong with it. */
class RuleReader {
  private readonly fields = new Map<Key, [Scalar, Node]>();

  constructor(
    private readonly text: string,
    private readonly node: Node,
  ) {
    if (node.kind !== 'map') this.fail(node, 'a rule needs an id and a trigger, as in { id: use-bun, run: npm }');
    for (const pair of node.pairs) {
      const typed = looseKey(pair[0].value);
      const key =
        KEYS.find((one) => looseKey(one) === typed) ?? (Object.hasOwn(OTHER_NAMES, typed) && OTHER_NAMES[typed]);
      const hint =
        node.flow && isEmpty(pair[1]) ? 'text with a comma in it must be in quotes' : `known here: ${KEYS.join(', ')}`;
      if (!key) this.fail(pair[0], `${quoted(pair[0].value)} is not a field of a rule; ${hint}`);
      if (this.fields.has(key)) this.fail(pair[0], `"${key}" is given twice; keep one`);
      this.fields.set(key, pair);
    }
  }

  read(file: string): Rule {
    const id = this.single('id') ?? this.fail(this.node, 'this rule has no id');
    if (!ID.test(id)) this.failOn('id', 'takes up to 64 letters, digits, dots, dashes and underscores');
    const trigger = this.trigger(id);
    if (this.flag('exact') && trigger.kind !== 'run') this.failOn('exact', 'goes only with "run"');
    if (this.fields.has('adds') && trigger.kind !== 'edit') this.failOn('adds', 'goes only with "edit"');
    const say = this.single('say');
    if (say && say.length > MAX_SAY_CHARS) this.failOn('say', `is longer than ${MAX_SAY_CHARS} characters`);
    const word = looseKey(this.single('mode') ?? '');
    const mode =
      MODE_WORDS.find(([words]) => words.test(word))?.[1] ?? this.failOn('mode', 'must be deny, ask or warn');
    const given = <T>(key: Key, value: () => T): T | undefined => (this.fields.has(key) ? value() : undefined);
    return {
      id,
      file,
      trigger,
      mode,
      say: say && oneLine(say),
      adds: given('adds', () => this.items('adds').map(({ value }) => value)),
      branch: given('branch', () => this.scope('branch', id)),
      unlessPassed: given('unless_passed', () => this.commands('unless_passed')),
    };
  }

  private trigger(id: string): Trigger {
    const [kind, second] = TRIGGERS.filter((key) => (key === 'stop' ? this.flag(key) : this.fields.has(key)));
    if (!kind) this.fail(this.node, `the rule ${id} has no trigger; give one of ${TRIGGERS.join(', ')}`);
    if (second) this.failOn(second, `cannot go with "${kind}"; a rule has one trigger`);
    if (kind === 'run') return { kind, commands: this.commands(kind), exact: this.flag('exact') };
    return kind === 'stop' ? { kind } : { kind, paths: this.scope(kind, id) };
  }

  private commands(key: Key): NamedCommand[] {
    return this.listed(key).map(({ at, value }) => {
      const command = namedCommand(value);
      return typeof command === 'string' ? this.fail(at, `${quoted(value)} ${command}`) : command;
    });
  }

  private scope(key: Key, id: string): Scope {
    const scope = this.listed(key).map(({ at, value }) => {
      const glob = tidyGlob(value);
      const outside = /^!?(~|\.\.)(\/|$)/.test(glob) && 'is outside the project';
      const escaped = /\p{Cc}/u.test(value) && 'has a backslash inside double quotes; write it with /';
      const flaw = outside || escaped || flawInGlob(glob);
      return flaw ? this.fail(at, `${quoted(value)} ${flaw}`) : glob;
    });
    return { id, scope, ...compileScope(scope) };
  }

  /** Also reads `npm, yarn` and a block of lines as lists. */
  private listed(key: Key): { at: Node; value: string }[] {
    return this.items(key).flatMap((at) =>
      at.value
        .split(/['"{]/.test(at.value) ? '\n' : /\n|, +/)
        .filter((part) => part.trim())
        .map((part) => ({ at, value: part.trim() })),
    );
  }

  private items(key: Key): Scalar[] {
    const node = this.fields.get(key)?.[1];
    const items = (node?.kind === 'list' ? node.items : [node]).filter((item) => !isEmpty(item));
    if (items.length === 0) this.failOn(key, 'is empty');
    if (items.length > MAX_ITEMS) this.failOn(key, `has more than ${MAX_ITEMS} entries`);
    return items.map((item) =>
      item?.kind === 'scalar'
        ? item
        : this.failOn(key, 'must be text or a list of texts; text with a colon or a brace in it must be in quotes'),
    );
  }

  private single(key: Key): string | undefined {
    const node = this.fields.get(key)?.[1];
    if (node && node.kind !== 'scalar') this.failOn(key, 'must be one text; put it in quotes');
    return node?.value.trim() || undefined;
  }

  private flag(key: Key): boolean {
    const word = this.single(key) ?? 'false';
    return (
      /^(true|yes|on|1)$/i.test(word) ||
      (!/^(false|no|off|0)$/i.test(word) && this.failOn(key, 'must be true or false'))
    );
  }

  private failOn(key: Key, cause: string): never {
    this.fail(this.fields.get(key)?.[0] ?? this.node, `"${key}" ${cause}`);
  }

  private fail(at: Node, cause: string): never {
    failAt(this.text, at.start, oneLine(cause));
  }
}

/** The list of a document: under `rules`, or bare. */
export function listIn(document: Node): Node | undefined {
  return document.kind === 'map' ? pairOf(document, ['rules'])?.[1] : document;
}

function nodesIn(text: string, document: Node): Node[] {
  const stray =
    document.kind === 'map' && document.pairs.find(([key]) => !/^(rules|\$schema|version)$/i.test(key.value));
  if (stray)
    failAt(
      text,
      stray[0].start,
      `${quoted(oneLine(stray[0].value))} is not known here; rules go in a list under "rules:"`,
    );
  const list = listIn(document);
  if (!list || isEmpty(list)) return [];
  if (list.kind !== 'list') failAt(text, list.start, 'the rules must be a list, with a dash before each');
  return list.items.filter((item) => !isEmpty(item));
}

/** `file` is the name in `.orchestration`. Throws an `InputError` that names the file, the line and the cause. */
export function parseRules(text: string, file: string): Rule[] {
  return inFile(`${ORCHESTRATION}/${file}`, () => {
    const nodes = parseYaml(text).flatMap((document) => nodesIn(text, document));
    const failOn = (index: number, cause: string): never => failAt(text, nodes[index]?.start ?? 0, cause);
    if (nodes.length > MAX_RULES) failOn(MAX_RULES, `there are more than ${MAX_RULES} rules`);
    const rules = nodes.map((node) => new RuleReader(text, node).read(file));
    const ids = rules.map(({ id }) => id.toLowerCase());
    const repeated = ids.findIndex((id, at) => ids.indexOf(id) < at);
    if (repeated >= 0) failOn(repeated, `the id ${rules[repeated]?.id} is given twice`);
    const slow = firstTooIntricate(
      rules.flatMap(({ trigger, branch }) => [
        ...('paths' in trigger ? [trigger.paths] : []),
        ...(branch ? [branch] : []),
      ]),
    );
    if (slow)
      failOn(
        ids.indexOf(slow.owner.id.toLowerCase()),
        `${quoted(slow.glob)} has too many alternatives to match in time`,
      );
    return rules;
  });
}
