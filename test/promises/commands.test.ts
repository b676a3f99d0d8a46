import { it } from 'vitest';
import { Repo, scratch } from '../support/repo.js';
import { expectReleased } from './support.js';

/** The terms that a help page lists, each with its heading. Deeper lines only carry a description on. */
function termsOf(help: string) {
  return help.split(/\n(?=\S)/).flatMap((section) => {
    const [heading = '', ...lines] = section.split('\n');
    const terms = lines.flatMap((line) => /^ {2}(\S.*?)(?: {2}|$)/.exec(line)?.[1] ?? []);
    return terms.map((term) => ({ heading, term }));
  });
}

const kindOf = (slot: string) =>
  `${slot.startsWith('<') ? 'required' : 'optional'}${slot.includes('...') ? ', variadic' : ''}`;

/** Arguments go by position, since no caller types their names. The count catches a new one that is required. */
function argumentFacts(help: string) {
  const usage = help.slice(0, help.indexOf('\n')).split(' ');
  const slots = usage.filter((word) => /^[<[]/.test(word) && word !== '[options]' && word !== '[command]');
  return [
    `requires ${slots.filter((slot) => slot.startsWith('<')).length} of its arguments`,
    ...slots.map((slot, at) => `argument ${at + 1}: ${kindOf(slot)}`),
  ];
}

function flagFacts(term: string) {
  const words = term.split(/,? /);
  const names = words.filter((word) => word.startsWith('-'));
  const value = words.find((word) => !word.startsWith('-'));
  const long = names.pop();
  return [`${long}: ${value ? `value ${kindOf(value)}` : 'no value'}`, ...names.map((short) => `${short}: is ${long}`)];
}

/** Commands may stand under any heading, so they are told from examples and arguments by elimination. */
function factsOf(repo: Repo, path: string[]): string[] {
  const command = ['orch', ...path].join(' ');
  const { stdout: help, stderr } = repo.orch(...path, '--help');
  if (!help.startsWith(`Usage: ${command}`)) throw new Error(`"${command}" has no help of its own: ${stderr}${help}`);
  const terms = termsOf(help).filter(({ heading }) => !/^(Arguments|Examples)/.test(heading));
  const flags = terms.filter(({ term }) => term.startsWith('-')).flatMap(({ term }) => flagFacts(term));
  const names = terms.flatMap(({ term }) => /^[a-z][\w|-]*/.exec(term)?.[0].split('|') ?? []);
  return [
    ...[...argumentFacts(help), ...flags].map((fact) => `${command} ${fact}`),
    ...names.flatMap((name) => (name === 'help' ? `${command} help` : factsOf(repo, [...path, name]))),
  ];
}

it('keeps every released command, argument and flag', () => {
  expectReleased('commands', factsOf(new Repo(scratch()), []));
});
