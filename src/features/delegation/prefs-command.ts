import type { Command } from 'commander';
import type { Engine } from '../../engine/engine.js';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { PATTERNS } from '../../events/values.js';
import { choose, JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { InputError } from '../../platform/errors.js';
import { personIn } from '../../platform/person.js';
import { printFields, printJson, warn } from '../../platform/terminal.js';
import { changeOwnPreference, changePreference } from './preference-manager.js';
import {
  describePreference,
  ownPreference,
  type Preference,
  type Preferences,
  preferencesIn,
  preferencesOf,
} from './preferences.js';

interface Flags extends JsonFlag {
  me?: boolean;
}

const ME_FLAG = ['--me', "your own, in every clone of yours; it outranks the project's"] as const;
const NO_IDENTITY =
  '--me needs a git identity, and git has none here. Run "git config user.email ADDRESS", or leave --me out to change the project\'s preference';

function stored({ store, project }: Engine): Preferences {
  return preferencesIn(
    (projection) => store.aggregate(projection),
    () => personIn(project),
  );
}

function show(preferences: Preferences, { json }: JsonFlag): void {
  if (json) printJson(preferencesOf(preferences));
  else printFields(PATTERNS.map((pattern) => [pattern, describePreference(preferences, pattern)]));
}

function change(engine: Engine, typed: string, action: Preference | undefined, flags: Flags): void {
  const pattern = choose(typed, PATTERNS, 'a pattern');
  const { person } = stored(engine);
  if (flags.me && !person()) throw new InputError(NO_IDENTITY);
  const changeOne = flags.me ? changeOwnPreference : changePreference;
  const after = engine.append(undefined, (journal) => {
    const now = (): Preferences => preferencesIn((projection) => journal.stateOf(projection), person);
    journal.add(changeOne(now(), pattern, action));
    return now();
  });
  show(after, flags);
  const own = ownPreference(after, pattern);
  if (own && own !== action)
    warn(`your own "${own}" still holds for you; "orch prefs clear ${pattern} --me" clears it`);
}

function register(program: Command, cli: Cli): void {
  const prefs = program
    .command('prefs')
    .description("show or change delegation preferences: the project's, or your own");
  prefs.option(...JSON_FLAG).action((flags) => show(stored(cli.open()), flags));
  prefs
    .command('set')
    .description('delegate a pattern without asking, or never suggest it')
    .argument('<pattern>', PATTERNS.join(', '))
    .argument('<action>', 'always or never')
    .option(...ME_FLAG)
    .action((pattern: string, action: string, flags: Flags) => {
      const chosen = choose<Preference>(action, ['always', 'never'], 'a preference');
      change(cli.open(), pattern, chosen, { ...prefs.opts(), ...flags });
    });
  prefs
    .command('clear')
    .description("go back to asking about a pattern, or with --me to the project's preference")
    .argument('<pattern>', PATTERNS.join(', '))
    .option(...ME_FLAG)
    .action((pattern: string, flags: Flags) => change(cli.open(), pattern, undefined, { ...prefs.opts(), ...flags }));
}

export const prefsCommand: Subcommand = {
  job: 'daily',
  examples: [
    'orch prefs set exploration always',
    'orch prefs set debugging never --me',
    'orch prefs clear exploration',
  ],
  register,
};
