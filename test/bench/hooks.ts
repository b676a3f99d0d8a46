import { randomUUID } from 'node:crypto';
import { BenchProject } from './project.js';
import { bareNode, race, wiredHook } from './race.js';
import { RIVAL, rivalHook } from './rival.js';
import { ratioOf, type Table } from './row.js';

/** Every hook beside a bare Node, in one session that has selected an intent. */
export async function benchHooks(rounds: number): Promise<Table[]> {
  const project = new BenchProject();
  const session = project.begin(randomUUID());
  const results = race([bareNode(project), wiredHook(project, () => session), await rivalHook(project)], rounds);
  return [
    {
      title: 'Hook, in times node -e 0',
      digits: 2,
      rows: results.map(({ name, target, times: [bare, ours] }) => ({ name, target, ...ratioOf(ours, bare) })),
    },
    {
      title: `${RIVAL.name} ${RIVAL.version}, in times node -e 0`,
      digits: 2,
      rows: results.flatMap(({ name, times: [bare, , its] }) => (its.length ? { name, ...ratioOf(its, bare) } : [])),
    },
  ];
}
