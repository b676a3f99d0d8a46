import type { Scope } from '../../analysis/scope/compile.js';
import type { CommandPattern } from '../../analysis/shell/pattern.js';
import type { RuleEntry } from './file/format.js';

export type Mode = NonNullable<RuleEntry['mode']>;

/** From the strictest. */
export const MODES: readonly Mode[] = ['deny', 'ask', 'warn'];

/** A command as it was typed in a rule, and as it is matched. */
export interface NamedCommand {
  text: string;
  pattern: CommandPattern;
}

export type Trigger =
  | { kind: 'run'; commands: NamedCommand[]; exact: boolean }
  | { kind: 'edit' | 'read' | 'commit'; paths: Scope }
  | { kind: 'stop' };

export interface Rule {
  id: string;
  /** Its name in `.orchestration`. */
  file: string;
  trigger: Trigger;
  mode: Mode;
  say?: string;
  adds?: string[];
  branch?: Scope;
  unlessPassed?: NamedCommand[];
}

const texts = (commands: readonly NamedCommand[], joint: string): string =>
  commands.map(({ text }) => text).join(joint);

/** What a rule is about, such as `run git commit, on main`. */
export function describeRule({ trigger, adds, branch, unlessPassed }: Rule): string {
  const parts = [
    trigger.kind === 'run' && `run ${trigger.exact ? 'exactly ' : ''}${texts(trigger.commands, ' or ')}`,
    'paths' in trigger && `${trigger.kind} ${trigger.paths.scope.join(' ')}`,
    trigger.kind === 'stop' && 'stop after changing files',
    adds && `adding ${adds.join(' or ')}`,
    branch && `on ${branch.scope.join(' or ')}`,
    unlessPassed && `unless ${texts(unlessPassed, ' and ')} passed`,
  ];
  return parts.filter(Boolean).join(', ');
}
