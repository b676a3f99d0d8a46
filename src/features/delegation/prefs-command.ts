import type { Command } from 'commander';
import type { Engine } from '../../engine/engine.js';
import type { Cli, Subcommand } from '../../engine/feature.js';
import { PATTERNS } from '../../events/values.js';
import { choose, JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { printFields, printJson } from '../../platform/terminal.js';
import { changePreference } from './preference-manager.js';
import { PREFERENCES, type Preference, preferencesOf } from './preferences.js';

function show({ store }: Engine, { json }: JsonFlag): void {
  const preferences = preferencesOf(store.aggregate(PREFERENCES));
  if (json) printJson(preferences);
  else printFields(PATTERNS.map((pattern) => [pattern, preferences[pattern] ?? 'ask']));
}

function change(engine: Engine, typed: string, action: Preference | undefined): void {
  const pattern = choose(typed, PATTERNS, 'a pattern');
  engine.append(undefined, (journal) => journal.add(changePreference(journal.stateOf(PREFERENCES), pattern, action)));
}

function register(program: Command, cli: Cli): void {
  const prefs = program.command('prefs').description("show or change the project's delegation preferences");
  prefs.option(...JSON_FLAG).action((flags) => show(cli.open(), flags));
  prefs
    .command('set')
    .description('delegate a pattern without asking, or never suggest it')
    .argument('<pattern>', PATTERNS.join(', '))
    .argument('<action>', 'always or never')
    .action((pattern: string, action: string) => {
      change(cli.open(), pattern, choose<Preference>(action, ['always', 'never'], 'a preference'));
      show(cli.open(), prefs.opts());
    });
  prefs
    .command('clear')
    .description('go back to asking about a pattern')
    .argument('<pattern>', PATTERNS.join(', '))
    .action((pattern: string) => {
      change(cli.open(), pattern, undefined);
      show(cli.open(), prefs.opts());
    });
}

export const prefsCommand: Subcommand = {
  job: 'daily',
  examples: ['orch prefs set exploration always', 'orch prefs clear exploration'],
  register,
};
