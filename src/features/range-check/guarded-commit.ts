/**
 * In `npm test && git add -A && git commit`, the commit holds the call's start and never its outcome. But the shell
 * would not have staged that start if the check had failed.
 */
import { posix } from 'node:path';
import { recogniseChecks } from '../../analysis/checks/recognise.js';
import { gitStep } from '../../analysis/shell/git-step.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { CheckRun } from '../../events/values.js';
import { type Call, commandsOf, wentAhead } from './calls.js';
import type { Contents } from './contents.js';

const addsAll = (command: SimpleCommand): boolean => {
  const { verb, rest = [] } = gitStep(command) ?? {};
  return verb === 'add' && rest.length > 0 && rest.every((word) => /^(-A|--all|\.)$/.test(word));
};

/** The checks that a call with no recorded end has passed on the tip's files. */
export function passesBeforeCommit(call: Call, contents: Contents): CheckRun[] {
  const { request, result } = call;
  if (!request?.command?.includes('git') || result || !wentAhead(call)) return [];
  const commands = commandsOf(call);
  const add = commands.find(addsAll);
  if (!add) return [];
  const earlier = commands.slice(0, commands.indexOf(add));
  const checks = recogniseChecks(earlier);
  const lastChange = earlier.findLastIndex(
    (one) => /^(write|other)$/.test(one.effect) && !checks.some(({ run }) => run === one),
  );
  const passed = checks.filter(({ run }) => add.requires.includes(run) && earlier.indexOf(run) > lastChange);
  if (passed.length === 0 || !contents.isAsWhenCommitted(request.id)) return [];
  return passed.map(({ kind, command, dir = '.' }) => {
    const folder = posix.join(request.dir ?? '.', dir);
    return { kind, command, dir: folder === '.' ? undefined : folder, outcome: 'passed' };
  });
}
