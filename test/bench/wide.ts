import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FILES, SOURCE } from './cases.js';
import { BenchProject } from './project.js';
import { inTurn, ratioOf, type Table } from './row.js';
import { whileServed } from './server.js';

const FOLDERS = 2000;
const FILES_A_FOLDER = 50;
const ROUNDS = 7;

/** The hook before `git restore .` in a repository of 100,000 files, one of which has changed. */
export async function benchWide(): Promise<Table[]> {
  const project = new BenchProject();
  for (let folder = 0; folder < FOLDERS; folder++) {
    const dir = join(project.root, `packages/p${folder % 100}/m${folder}`);
    mkdirSync(dir, { recursive: true });
    for (let file = 0; file < FILES_A_FOLDER; file++) writeFileSync(join(dir, `f${file}.ts`), `// ${file}\n`);
  }
  project.commit();
  const id = project.begin('wide');
  writeFileSync(join(project.root, FILES[0]), `${SOURCE}// changed\n`);
  let calls = 0;
  const hook = () => {
    const call = { tool_name: 'Bash', tool_input: { command: 'git restore .' }, tool_use_id: `restore-${calls++}` };
    let ms = 0;
    const added = project.appendedBy(() => {
      ms = project.send(id, 'PreToolUse', call).ms;
    });
    if (!added.includes(`"files":["${FILES[0]}"]`) || added.includes('tool.refused'))
      throw new Error(`it recorded ${added}`);
    return ms;
  };
  const race = () => {
    const rounds = Array.from({ length: ROUNDS }, (_, n) => inTurn(n, [hook, () => project.shell('git status').ms]));
    return ratioOf(...[0, 1].map((at) => rounds.map((round) => round[at])));
  };
  const rows = [
    { name: 'Before "git restore .", by Node', ...race() },
    { name: 'Before "git restore .", served', target: 1.2, ...(await whileServed(project, race)) },
  ];
  return [{ title: 'Among 100,000 files, in times git status', digits: 2, rows }];
}
