import type { Subcommand } from '../engine/feature.js';
import { trustCommand } from './custom/command.js';
import { prefsCommand } from './delegation/prefs-command.js';
import { respondCommand } from './delegation/respond-command.js';
import { intentCommand } from './intents/commands.js';
import { lessonsCommand } from './lessons/commands.js';
import { checkCommand, reviewWork } from './range-check/command.js';
import { rulesCommand } from './rules/commands.js';
import { suggestLessonsCommand } from './standing-instructions/command.js';
import { suggestCommand } from './suggested-rules/command.js';
import { briefCommand, whoCommand } from './team/commands.js';

/** The features' commands. They are listed apart from the features, so that a hook loads none of them. */
export const FEATURE_COMMANDS: readonly Subcommand[] = [
  rulesCommand,
  suggestCommand,
  intentCommand(reviewWork),
  whoCommand,
  briefCommand,
  checkCommand,
  respondCommand,
  prefsCommand,
  lessonsCommand,
  suggestLessonsCommand,
  trustCommand,
];
