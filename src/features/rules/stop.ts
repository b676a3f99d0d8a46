import type { Step } from '../../engine/middleware.js';
import { subagentOf } from '../../engine/session.js';
import { covered } from '../checks/changers.js';
import { TURN } from './projections.js';

/** Whether the main agent is ending a turn that changed files, and that no `stop` rule has objected to yet. */
export function endsChangingTurn({ signal, session, workspace, stateOf }: Step): boolean {
  const { startedAt, written, ranCommand, objected } = stateOf(TURN);
  const { files, masking } = workspace;
  if (signal.kind !== 'turn-end' || signal.cutShort || signal.agent || objected || !files) return false;
  // The agent will be woken by its subagent's report, and the one objection is kept for then.
  if (signal.running?.some((id) => subagentOf(session, id)?.finished === false)) return false;
  const named = written.map((path) => workspace.locate(path, masking.root ?? signal.cwd));
  if (covered(workspace, named).length > 0) return true;
  return ranCommand && covered(workspace, files.changedSince(Date.parse(startedAt))).length > 0;
}
