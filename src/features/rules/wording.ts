import { SENDER } from '../../engine/signal.js';
import { ORCHESTRATION } from '../../platform/project.js';
import { clip, listed, oneLine } from '../../platform/text.js';
import type { Objection } from './occasion.js';
import { describeRule, type Mode } from './rule.js';
import type { Firing } from './triggers.js';

const SHOWN_RULES = 3;

/** What set a rule off. */
export function subjectOf({ command, files }: Firing): string {
  if (files.length > 0) return oneLine(listed(files, 3));
  const typed = command?.cmdlet ?? command;
  return typed ? `"${clip(oneLine([typed.program, ...typed.args].join(' ')), 80)}"` : 'the end of this turn';
}

function sentence({ step, ...firing }: Objection): string {
  const { id, say } = firing.rule;
  const rule = `The rule "${id}" (${clip(oneLine(describeRule(firing.rule)), 160)}) matches ${subjectOf(firing)}.`;
  return [rule, say, step && oneLine(step)].filter(Boolean).join(' ');
}

/** For the model, and for the person whom the host asks. `action` is what comes of the strictest rule, which is first. */
export function objection(firings: readonly Objection[], action: Mode): string {
  const { file, mode, id } = (firings[0] as Firing).rule;
  const change = `Only the user changes a rule: in ${ORCHESTRATION}/${file}, or with "orch rules remove ${id}".`;
  const ending = {
    deny:
      mode === 'ask'
        ? `That needs the user's approval, and this host cannot ask for it, so the user has to do it. ${change}`
        : change,
    ask: `It goes ahead only if the user approves. ${change}`,
    warn: 'It is only a warning.',
  };
  return [`${SENDER}:`, ...firings.slice(0, SHOWN_RULES).map(sentence), ending[action]].join(' ');
}
