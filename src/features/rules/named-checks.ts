/** Follows the commands that `unless_passed` names, whether or not they are known as checks. */
import { nameCheck } from '../../analysis/checks/name.js';
import type { Check } from '../../analysis/checks/types.js';
import { analyseShell } from '../../analysis/shell/analyse.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import { isOn } from '../../engine/settings/settings.js';
import { bindOutcomes, noteStart } from '../checks/binding.js';
import { covered } from '../checks/changers.js';
import { type CheckIdentity, identityOf } from '../checks/identity.js';
import { checksIn } from '../checks/reading.js';
import { rulesOf } from './load.js';
import type { NamedCommand } from './rule.js';

/** By a command's text. A server parses each once. */
const identities = new Map<string, CheckIdentity>();

export function identityOfNamed({ text }: NamedCommand): CheckIdentity {
  const identity = identities.get(text) ?? identityOf(analyseShell(text).commands[0] ?? { program: text, args: [] });
  identities.set(text, identity);
  return identity;
}

type AnyCall = CallStep<'pre'> | CallStep<'post'>;

const namedIn = (step: AnyCall): NamedCommand[] => rulesOf(step).flatMap(({ unlessPassed }) => unlessPassed ?? []);

/** `own` are the named commands of a line that the checks feature leaves unbound. `all` has its checks too, in order. */
function checksOf(step: AnyCall): { own: Check[]; all: Check[] } {
  const { facts, settings } = step;
  const keys = new Set(facts.shell ? namedIn(step).map((named) => identityOfNamed(named).key) : []);
  const commands = keys.size > 0 ? (facts.shell?.analysis.commands ?? []) : [];
  const named = commands.filter((run) => keys.has(identityOf(run).key));
  if (named.length === 0) return { own: [], all: [] };
  const known = checksIn(facts, settings);
  const all = commands.flatMap(
    (run): Check | Check[] =>
      known.find((check) => check.run === run) ??
      (named.includes(run) ? { kind: 'test', command: nameCheck(run, undefined), run } : []),
  );
  const isBound = (check: Check): boolean => known.includes(check) && isOn(settings, 'checks');
  return { own: all.filter((check) => named.includes(check.run) && !isBound(check)), all };
}

/** Where git cannot list the files, a pass lasts until an agent changes one. */
function noteEdit(step: CallStep<'post'>): Outcome | undefined {
  const { facts, signal, workspace, nowMs } = step;
  const isEdit = facts.writes.length > 0 && signal.result.status === 'ok' && namedIn(step).length > 0;
  if (!isEdit || covered(workspace, facts.writes).length === 0) return undefined;
  return { effect: () => workspace.files?.checks.noteEdit(nowMs) };
}

export const watchNamedChecks: Middleware = {
  name: 'rules',
  stage: 'advise',
  pre: (step) => noteStart(step, checksOf(step).own),
  post(step): Outcome {
    const { own, all } = checksOf(step);
    return { ...bindOutcomes(step, own, all), next: () => noteEdit(step) };
  },
};
