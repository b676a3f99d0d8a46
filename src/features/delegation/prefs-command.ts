import type { Command } from 'commander';
import { requireSettings } from '../../engine/settings/settings.js';
import { PATTERNS } from '../../events/values.js';
import { choose, here, JSON_FLAG, type JsonFlag } from '../../platform/arguments.js';
import { printFields, printJson } from '../../platform/terminal.js';
import { loadDecisions } from '../../store/cache/sessions.js';
import { decideForProject } from './answers.js';
import { changePreference } from './preference-manager.js';
import { type Preference, preferencesOf } from './preferences.js';

function show({ json }: JsonFlag): void {
  const preferences = preferencesOf(loadDecisions(here()));
  if (json) printJson(preferences);
  else printFields(PATTERNS.map((pattern) => [pattern, preferences[pattern] ?? 'ask']));
}

function change(typed: string, action: Preference | undefined): void {
  const pattern = choose(typed, PATTERNS, 'a pattern');
  const project = here();
  decideForProject(project, requireSettings(project), (held) => changePreference(held, pattern, action));
}

export function register(program: Command): void {
  const prefs = program.command('prefs').description("show or change the project's delegation preferences");
  prefs.option(...JSON_FLAG).action(show);
  prefs
    .command('set')
    .description('delegate a pattern without asking, or never suggest it')
    .argument('<pattern>', PATTERNS.join(', '))
    .argument('<action>', 'always or never')
    .action((pattern: string, action: string) => {
      change(pattern, choose<Preference>(action, ['always', 'never'], 'a preference'));
      show(prefs.opts());
    });
  prefs
    .command('clear')
    .description('go back to asking about a pattern')
    .argument('<pattern>', PATTERNS.join(', '))
    .action((pattern: string) => {
      change(pattern, undefined);
      show(prefs.opts());
    });
}
