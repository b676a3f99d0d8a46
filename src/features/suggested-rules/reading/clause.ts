/**
 * The English in which a prohibition is recognised. Every word of a clause must be accounted for, so a qualification
 * that is not listed here ("in CI", "while the server runs", "twice") means that nothing is offered.
 */

/** What one clause forbids. `objects` holds its code spans, still as numbers. */
export type Ban = { asks: boolean } & (
  | { verb: 'run' | 'use' | 'edit' | 'read' | 'commit'; objects: string; isBare?: boolean; anywhere?: boolean }
  | { verb: 'git'; commands: string[]; branches: string }
);

const either = (...choices: string[]): string => `(?:${choices.join('|')})`;
const whole = (source: string): RegExp => new RegExp(`^${source}$`, 'i');

const CODE = '`\\d+`';
const AND = ',? (?:and/or|or|and|nor) |, | ?/ ?';
const listOf = (item: string): string => `${item}(?:(?:${AND})${item})*`;

const NEVER = `(?:(?:please|you|agents?|we) )?${either('never(?:,? ever)?', "(?:do not|don't|dont)(?: ever)?", '(?:must|should) (?:not|never)', "mustn't")}`;
const ASK_FIRST =
  '(?:always )?(?:ask|confirm)(?: the user| me| for (?:permission|approval|confirmation))?(?: first)? before';
const OPENING = new RegExp(
  `^(?:${NEVER}|(?<asks>${ASK_FIRST})) (?:(?:manually|directly|automatically) )?(?<rest>.+)`,
  'i',
);

const PERSON = "(?:the |a |an )?(?:user|human|owner|maintainer|developer|operator|I|me|you)(?:'s|'re)?";
const PLAINLY = '(?:(?:explicit|express|specific|direct|prior|clear)(?:ly)? )?';
const ASKED = '(?:ask|request|instruct|direct|approve|confirm|authori[sz]e|t(?:ell|old)|sa(?:y|id))\\w*';
const CONSENT = '(?:permission|approval|confirmation|consent|request|instructions?|authori[sz]ation|go-ahead)';
/** Leaves the choice to the person, as `mode: ask` does. */
export const UNLESS_ASKED = new RegExp(
  `,? ?\\b${either(
    `(?:unless|until) (?:${PERSON} )?(?:(?:has|have|are|is) )?${PLAINLY}${ASKED}`,
    `without (?:(?:an?|first|being) )?(?:${PERSON} |my )?${PLAINLY}(?:${PERSON} )?(?:${CONSENT}|${ASKED})`,
  )}(?: ${either(PERSON, 'to|do|so|it|for|by|from|first|with|otherwise|explicitly|that|them|one|in (?:this|the current) (?:task|turn|session|conversation)')})*$`,
  'i',
);

/** Words after the object that take nothing away from the prohibition. */
const EMPHASIS = new RegExp(
  `(?:,? ${either(
    'directly|manually|by hand|yourself|either|ever|at all|here|anywhere|for anything|for any reason|under any circumstances?|etc\\.?',
    '(?:in|for) (?:this|the) (?:repo|repository|project|codebase|monorepo|workspace)',
    '(?:in)?to (?:git|the repo|the repository|(?:version|source) control)',
    'for (?:all )?(?:python |node )?(?:package|dependency) (?:management|operations)',
  )})+$`,
  'i',
);

const VERBS = {
  run: 'run(?:ning)?|execut(?:e|ing)',
  use: 'us(?:e|ing)|invoke|call',
  edit: '(?:hand[- ])?(?:edit(?:ing)?|modify(?:ing)?)|chang(?:e|ing)|touch(?:ing)?|alter|write to|make changes (?:to|in)',
  read: 'read(?:ing)?',
  commit: 'commit(?:ting)?|check in',
} as const;
/** These may stand beside a verb, as in "edit or delete", and make no rule of their own. */
const OTHER_VERBS =
  'delete|remove|create|add|stage|push|print|log|expose|share|open|write|overwrite|rename|move|update';
const ACTION = new RegExp(
  `^(?<verbs>${listOf(either(...Object.values(VERBS), OTHER_VERBS))})(?: (?<objects>.+))?$`,
  'i',
);

const GIT_STEPS: readonly (readonly [string, string[]])[] = [
  ['force[- ]push(?:ing)?|push --force', ['git push --force']],
  ['commit(?:ting)?|(?:make|create) (?:git )?commits', ['git commit']],
  ['push(?:ing)?', ['git push']],
  ['amend(?:ing)?', ['git commit --amend']],
];
const BRANCH = `(?:${CODE}|main|master|develop|trunk)`;
const GIT_ACTION = whole(
  `(?<steps>${listOf(either(...GIT_STEPS.map(([words]) => words)))})(?: (?:changes|code|anything|commits))?` +
    `(?: (?:directly|straight))?(?: to (?:the )?remote| (?:to|on|onto|into) (?:the )?(?<branches>${listOf(BRANCH)})(?: branch(?:es)?)?)?`,
);

const NAMED = whole(
  '(?:(?:the|any|a|an|your|bare|plain|raw|real|actual|local|generated|auto-generated|vendored) )*' +
    `(?:(?:files?|anything|code|contents?|(?<=generated )[a-z]+(?: [a-z]+){0,2}) (?:in|under|inside|within|of) (?:the )?)?${CODE}` +
    '(?: (?:files?|folders?|director(?:y|ies)|commands?|flag|syntax|contents))?',
);
/** Something else in the same list, such as "API keys". */
const UNNAMED = /^((any )?other )?[a-z-]+( [a-z-]+){0,2}$/i;
const NOT_A_NOUN =
  /\b(in|on|at|to|for|with|without|if|when|while|unless|until|except|only|but|not|from|is|are|then|before|after|during|ask|first|instead|\w+ly)\b/i;
/** "secrets such as `a`" and "secrets (`a`)" name what they mean. */
const EXAMPLES = /(?<=[a-z]s),? (?:such as|like|including) /i;

function isList(objects: string): boolean {
  const items = objects.replace(EXAMPLES, ', ').split(new RegExp(AND, 'i'));
  return (
    items.some((item) => NAMED.test(item)) &&
    items.every((item) => NAMED.test(item) || (UNNAMED.test(item) && !NOT_A_NOUN.test(item)))
  );
}

function gitBans(action: string, asks: boolean): Ban[] {
  const { steps = '', branches = '' } = GIT_ACTION.exec(action)?.groups ?? {};
  const commands = steps
    .split(new RegExp(AND, 'i'))
    .flatMap((step) => GIT_STEPS.find(([words]) => whole(either(words)).test(step))?.[1] ?? []);
  // A lone "Do not commit" is said of whatever was last named, and "commit and push" forbids only the two together.
  const isClear =
    (asks || branches || commands.every((command) => command.includes('--'))) && (asks || !/ and /i.test(steps));
  return commands.length > 0 && isClear ? [{ verb: 'git', commands, branches, asks }] : [];
}

function bansOn(verbs: string, objects: string, asks: boolean): Ban[] {
  if (!isList(objects)) return [];
  const shape = { isBare: /\b(bare|plain) /i.test(objects), anywhere: /` files\b|\bany `/i.test(objects) };
  return (Object.keys(VERBS) as (keyof typeof VERBS)[])
    .filter((verb) => new RegExp(`\\b(${VERBS[verb]})\\b`, 'i').test(verbs))
    .map((verb) => ({ verb, objects, asks, ...shape }));
}

/** "Use A, not B". */
const REPLACEMENT = whole(
  `(?:(?:we|this (?:project|repo|repository)) )?(?:(?:always|only) )*(?:(?:uses?|run) )?(?:only )?${CODE}` +
    '(?: only| exclusively| for everything| for all(?: \\w+)? (?:operations|commands)| in this (?:project|repo)| (?:for|as the) (?:all )?(?:package|dependency) \\w+)?' +
    ',? (?:and )?(?:not|never|instead of|rather than) (?<objects>.+)',
);
const FORBIDDEN = whole(
  `(?:(?:absolutely |strictly )?(?:forbidden|banned|prohibited)(?: commands?)? (?<objects>.+)|(?<subjects>.+) (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not allowed))`,
);
const PASSIVE = whole(
  '(?<objects>.+) (?:must|should) (?:not|never) be (?:manually |hand-)?(?<done>edited|modified|committed|run|used)',
);
const ACTIVE: Record<string, string> = {
  edited: 'edit',
  modified: 'edit',
  committed: 'commit',
  run: 'run',
  used: 'use',
};

/** What a clause forbids. `topic` is the code span that "it" would stand for. */
export function bansIn(clause: string, topic: string = ''): Ban[] {
  const asks = UNLESS_ASKED.test(clause);
  const text = clause.replace(UNLESS_ASKED, '').replace(EMPHASIS, '');
  const opening = OPENING.exec(text)?.groups;
  if (opening) {
    const [rest = '', mayAsk] = [opening.rest, asks || opening.asks !== undefined];
    // "Never `a`" needs no verb. Any that is not known may turn the sense round, as in "never skip".
    const { verbs = 'use', objects = 'it' } = ACTION.exec(rest)?.groups ?? {
      objects: rest.startsWith('`') ? rest : '',
    };
    const isOfTopic = topic !== '' && /^(it|them|(this|these) (files?|folder|directory))$/i.test(objects);
    if (isOfTopic) return bansOn(verbs, topic, mayAsk).filter(({ verb }) => verb === 'edit' || verb === 'commit');
    return [...gitBans(rest, mayAsk), ...bansOn(verbs, objects, mayAsk)];
  }
  const {
    objects,
    subjects,
    done = 'used',
  } = (REPLACEMENT.exec(text) ?? FORBIDDEN.exec(text) ?? PASSIVE.exec(text))?.groups ?? {};
  return bansOn(ACTIVE[done.toLowerCase()] ?? '', objects ?? subjects ?? '', asks);
}
