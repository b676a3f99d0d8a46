import { rmSync } from 'node:fs';
import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import type { Answer } from '../../../events/values.js';
import { askInTerminal, PALETTE } from '../../../features/delegation/ask.js';
import { formatSuggestion } from '../../../features/delegation/response-formatter.js';
import { taskFor } from '../../../features/delegation/suggestion-engine.js';
import { DEFAULT_HOST } from '../../../hosts/index.js';
import { hasTerminal, paint, print } from '../../../platform/terminal.js';
import { Stage } from '../../demo/stage.js';
import { type Audience, playDemo } from '../../demo/story.js';

async function demo({ keep }: { keep?: boolean }): Promise<void> {
  const stage = new Stage();
  let chapters = 0;
  const audience: Audience = {
    chapter: (title) => print('', paint('bold', `${++chapters}. ${title}`)),
    say: (text) => print(text.replace(/^(?=.)/gm, '   ')),
    async ask(made): Promise<Answer> {
      audience.say(`\n${formatSuggestion(made, DEFAULT_HOST.dialect.subagentCall(taskFor(made)), PALETTE)}`);
      if (hasTerminal()) return (await askInTerminal(made)) ?? 'no';
      audience.say('\nDelegate? Yes / No / Always / Never / ?  With no terminal, the demo answers Always.');
      return 'always';
    },
  };
  print('No model runs here: a script plays the agent, and every step goes through the real hook.');
  try {
    if (!(await playDemo(stage, audience))) process.exitCode = 1;
  } finally {
    if (keep) print('', `The scratch repository is ${stage.project}`);
    else rmSync(stage.dir, { recursive: true, force: true });
  }
}

function register(program: Command): void {
  program
    .command('demo')
    .description('play a scripted session through the real hook, in a scratch repository')
    .option('--keep', 'leave the scratch repository in place')
    .action(demo);
}

export const demoCommand: Subcommand = { job: 'setup', examples: ['orch demo --keep'], register };
