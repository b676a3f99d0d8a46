/** The tools of PHP, Elixir and Swift. */
import { kindOfTask, strongestKind } from './task-names.js';
import type { Identity } from './types.js';
import { hasFlag, operands, when } from './words.js';

export function phpTool(program: string, args: readonly string[]): Identity | undefined {
  const [verb = ''] = operands(args, ['-c', '--configuration', '-l', '--level', '--memory-limit']);
  const has = (...flags: string[]): boolean => hasFlag(args, ...flags);
  const lists = args.some((arg) => /^--(?:list-|generate-|migrate-|set-baseline)/.test(arg));
  switch (program.replace(/\.phar$/, '')) {
    case 'phpunit':
    case 'simple-phpunit':
    case 'paratest':
    case 'pest':
      return when(!lists, 'test', 'phpunit');
    case 'artisan':
      return when(!lists && (verb === 'test' || verb === 'dusk'), 'test', 'phpunit');
    case 'behat':
      return { kind: 'test' };
    case 'codecept':
    case 'phpspec':
      return when(verb === 'run', 'test');
    case 'phpstan':
      return when(!lists && !has('-b', '-V') && /^(?:analy[sz]e)?$/.test(verb), 'typecheck', 'phpstan');
    case 'psalm':
      return when(!lists && !has('-v', '--alter', '--clear-cache'), 'typecheck', 'psalm');
    case 'phpcs':
      return when(!has('-i', '-e', '--config-set', '--config-show'), 'lint', 'phpcs');
    case 'pint':
      return when(has('--test'), 'lint', 'pint');
    case 'php-cs-fixer':
      return when(verb === 'check' || has('--dry-run'), 'lint');
    default:
      return undefined;
  }
}

function mixTask([task = '', ...args]: readonly string[]): Identity | undefined {
  if (task === 'test' || task.startsWith('coveralls')) return { kind: 'test', tool: 'mix' };
  if (task === 'compile') return { kind: 'build', tool: 'mix' };
  if (task === 'dialyzer') return when(!hasFlag(args, '--plt'), 'typecheck', 'mix');
  if (task === 'credo') return when(!/^(?:explain|info|gen\.|categories)/.test(args[0] ?? ''), 'lint', 'mix');
  if (task === 'format') return when(hasFlag(args, '--check-formatted'), 'lint', 'mix');
  // The rest are a project's aliases, such as `test.integration`. Phoenix generates `precommit`.
  if (/^(?:deps|ecto|phx|hex|local|archive|escript|assets)\.|^test\.coverage$/.test(task)) return undefined;
  return when(true, task === 'precommit' ? 'test' : kindOfTask(task.replaceAll('.', ':')));
}

export function mix(args: readonly string[]): Identity | undefined {
  if (args[0] !== 'do') return mixTask(args);
  const tasks = args
    .slice(1)
    .join(' ')
    .split(/, | \+ /);
  return when(true, strongestKind(tasks.map((task) => mixTask(task.split(' '))?.kind)));
}

export function swiftTool(program: string, args: readonly string[]): Identity | undefined {
  const verb = args[0] ?? '';
  const has = (...flags: string[]): boolean => hasFlag(args, ...flags);
  switch (program) {
    case 'swift':
      if (verb === 'format') return when(args[1] === 'lint', 'lint');
      if (verb === 'test') return when(args[1] !== 'list' && !has('-l', '--show-codecov-path'), 'test', 'swift');
      return when(verb === 'build' && !has('--show-bin-path'), 'build', 'swift');
    case 'xcodebuild': {
      if (args.some((arg) => /^-(?:list|version|show|resolvePackage|export|download|runFirst|license)/.test(arg)))
        return undefined;
      if (has('test', 'test-without-building')) return { kind: 'test', tool: 'swift' };
      return when(has('build', 'build-for-testing') || !has('clean', 'archive', 'install'), 'build', 'swift');
    }
    case 'swiftlint':
      return when(
        !has('--fix', '--autocorrect') && !/^(?:version|rules|docs|reporters)$/.test(verb),
        'lint',
        'swiftlint',
      );
    case 'swiftformat':
      return when(has('--lint'), 'lint');
    case 'swift-format':
      return when(verb === 'lint', 'lint');
    default:
      return undefined;
  }
}
