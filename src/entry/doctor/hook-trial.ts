import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_HOST, nameOf, ScriptedSession } from '../../hosts/index.js';
import { HOOK_PATH } from '../../hosts/install/package-files.js';
import { messageOf } from '../../platform/errors.js';
import { medianOf } from '../../platform/lists.js';
import { ORCHESTRATION, projectAt } from '../../platform/project.js';
import { read } from '../../store/index.js';
import { Stage } from '../demo/stage.js';
import { broken, type Finding, ok, warning } from './finding.js';

const CALLS = 3;
const BUDGET_MS = 200;

function timed<T>(samples: number[], operation: () => T): T {
  const start = performance.now();
  const result = operation();
  samples.push(performance.now() - start);
  return result;
}

/** Starts the wired hook for real, in a scratch project so that the ledger gets no made-up calls. */
export function tryHook(
  { node, hook }: { node: string; hook: string } = { node: process.execPath, hook: HOOK_PATH },
): Finding {
  const stage = new Stage();
  const [ours, bare]: [number[], number[]] = [[], []];
  try {
    mkdirSync(join(stage.project, ORCHESTRATION), { recursive: true });
    const send = (payload: string): string => {
      timed(bare, () => stage.attempt(node, ['-e', '0']));
      const { output, status } = timed(ours, () =>
        stage.attempt(node, [hook, nameOf(DEFAULT_HOST)], undefined, payload),
      );
      if (status !== 0 || output) throw new Error(`it exited ${status}: ${output.slice(0, 200)}`);
      return output;
    };
    // A session for each, since a run of lookups could bring a suggestion.
    for (let call = 0; call < CALLS; call++)
      new ScriptedSession(stage.project, `doctor-${call}`, send).search('doctor');
    const recorded = [...read(projectAt(stage.project))].filter(({ type }) => type === 'tool.completed').length;
    if (recorded !== CALLS) throw new Error(`it recorded ${recorded} of ${CALLS} calls`);
  } catch (error) {
    return broken('hook', `a trial call failed: ${messageOf(error)}`, 'Install orch again, then run "orch init".');
  } finally {
    rmSync(stage.dir, { recursive: true, force: true });
  }
  const message = `recorded a trial call in ${Math.round(medianOf(ours))} ms, ${(medianOf(ours) / medianOf(bare)).toFixed(1)} times a bare Node`;
  return medianOf(ours) <= BUDGET_MS
    ? ok('hook', message)
    : warning('hook', message, 'Look for a busy machine, a slow disk or a virus scanner.');
}
