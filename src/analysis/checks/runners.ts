import { among } from '../shell/programs/options.js';
import { SHELLS } from '../shell/programs/shells.js';
import { isWrapper } from '../shell/programs/wrappers.js';
import { runsSeveral } from './breadth.js';
import { launchedBy } from './launchers.js';
import { kindOfTask, strongestKind } from './task-names.js';
import { identifyTool } from './tools.js';
import type { CheckKind, Identity } from './types.js';
import { baseName, hasFlag, operands, skipOptions } from './words.js';

/** Runs the words as a command of its own. */
type Next = (words: readonly string[]) => Identity | undefined;

/** Reads words that start with a shell, or with a wrapper such as `env`, which only the shell analysis can. */
export type InShell = (words: readonly string[], nesting: number) => Identity | undefined;

const MAX_NESTING = 6;
const PACKAGE_OPTIONS = [
  '--filter',
  '-F',
  '--workspace',
  '--prefix',
  '-C',
  '--dir',
  '--cwd',
  '--loglevel',
  '--reporter',
];
const EXEC_OPTIONS = [...PACKAGE_OPTIONS, '-p', '--package', '-w'];
const PYTHON_OPTIONS = [
  ...['--with', '--with-requirements', '--python', '-p', '--project', '--directory', '--package', '--extra'],
  ...['--group', '--env-file', '--from', '-C', '-e', '--env', '-n'],
];
const TASK_OPTIONS = ['-C', '--directory', '-f', '--file', '--justfile', '-d', '--dir', '--cd', '-t', '--taskfile'];
const COVERAGE_OPTIONS = [
  ...['--lines', '--branches', '--functions', '--statements', '--reporter', '-r', '--include', '-n', '--exclude', '-x'],
  ...['--src', '--config', '-c', '--reports-dir', '-o'],
];

function script(kind: CheckKind | undefined): Identity | undefined {
  return kind && { kind };
}

function tasks(names: readonly string[], plainCheck?: CheckKind): Identity | undefined {
  return script(strongestKind(names.map((name) => kindOfTask(name, plainCheck))));
}

function packageManager(program: string, args: readonly string[], next: Next): Identity | undefined {
  // `-w` names a workspace for npm, and is a bare switch for pnpm.
  const valued = program === 'npm' ? [...PACKAGE_OPTIONS, '-w'] : PACKAGE_OPTIONS;
  let words = skipOptions(args, valued);
  if (words[0] === 'workspace') words = words.slice(2);
  else if (words[0] === 'workspaces') {
    words = skipOptions(words.slice(words[1] === 'foreach' ? 2 : 1), ['--include', '--exclude', '--from', '-j']);
  }
  const [verb = '', ...rest] = words;
  if (/^(?:exec|dlx|x)$/.test(verb)) return next(skipOptions(rest, EXEC_OPTIONS));
  if (program === 'bun' && verb === 'test' && !hasFlag(args, '--filter', '-F'))
    return { kind: 'test', tool: 'bun-test' };
  if (verb === 'test' || verb === 't') return { kind: 'test' };
  const explicit = verb === 'run' || verb === 'run-script';
  if (!explicit && (program === 'npm' || /^(?:ci|install-test|approve-builds)$/.test(verb))) return undefined;
  const called = explicit ? skipOptions(rest, valued) : words;
  const name = called[0] ?? '';
  // All but npm fall back to an installed binary, whose own arguments then decide: `pnpm vitest list` is no check.
  if (program !== 'npm' && /^(?:vitest|jest|tsc|eslint)$/.test(name)) return next(called);
  return tasks([name], 'lint') ?? (program === 'npm' ? undefined : next(called));
}

function deno(args: readonly string[]): Identity | undefined {
  const [verb, name = ''] = operands(args, ['--cwd', '-c', '--config', '--filter']);
  if (verb === 'test') return { kind: 'test', tool: 'deno-test' };
  if (verb === 'task') return tasks([name], 'lint');
  if (verb === 'check') return { kind: 'typecheck' };
  return verb === 'lint' || (verb === 'fmt' && hasFlag(args, '--check')) ? { kind: 'lint' } : undefined;
}

function nx(args: readonly string[]): Identity | undefined {
  const words = args.flatMap((arg) => arg.split(/[=,]/));
  const flag = words.findIndex((word) => /^(?:-t|--targets?)$/.test(word));
  const [verb = '', target = ''] = words;
  if (verb === 'run') return tasks([target.split(':')[1] ?? '']);
  if (verb !== 'run-many' && verb !== 'affected') return tasks([verb]);
  const after = flag < 0 ? [] : words.slice(flag + 1);
  const end = after.findIndex((word) => word.startsWith('-'));
  return tasks(end < 0 ? after : after.slice(0, end));
}

function python(args: readonly string[], next: Next): Identity | undefined {
  const words = skipOptions(args, ['-W', '-X']);
  if (args.slice(0, args.length - words.length).includes('-m')) return next(words);
  return /(?:^|\/)manage\.py$/.test(words[0] ?? '') ? next(words) : undefined;
}

function pythonManager(program: string, args: readonly string[], next: Next): Identity | undefined {
  const [verb = '', ...rest] = skipOptions(args, PYTHON_OPTIONS);
  if (verb === 'tool' && rest[0] === 'run') return next(skipOptions(rest.slice(1), PYTHON_OPTIONS));
  if (verb !== 'run') return verb === 'test' || verb === 'build' ? tasks([verb]) : undefined;
  const words = skipOptions(rest, PYTHON_OPTIONS);
  const name = words[0] ?? '';
  const hasScripts = program !== 'uv' && program !== 'poetry' && !/^(?:pytest|mypy|pyright|ruff|coverage)$/.test(name);
  return next(words) ?? (hasScripts ? tasks([name]) : undefined);
}

function make(args: readonly string[]): Identity | undefined {
  if (hasFlag(args, '-n', '--just-print', '-q', '-p', '-v')) return undefined;
  const targets = operands(args, TASK_OPTIONS).filter((word) => !/^[\d$]/.test(word));
  return tasks(targets) ?? (targets.length === 0 || targets.includes('all') ? { kind: 'build' } : undefined);
}

function mise(args: readonly string[]): Identity | undefined {
  const [verb = '', ...rest] = skipOptions(args, TASK_OPTIONS);
  const names = verb === 'run' || verb === 'r' ? operands(rest, TASK_OPTIONS) : [verb];
  return tasks(names.filter((_, at) => at === 0 || names[at - 1] === ':::'));
}

function composer(args: readonly string[]): Identity | undefined {
  const [verb = '', name = ''] = operands(args, ['-d', '--working-dir', '--timeout']);
  if (verb === 'validate') return undefined;
  return tasks([verb === 'run' || verb === 'run-script' ? name : verb], 'lint');
}

function throughRunner(program: string, args: readonly string[], next: Next): Identity | undefined {
  switch (program.replace(/^(python|php)[\d.]+$/, '$1')) {
    case 'npm':
    case 'pnpm':
    case 'yarn':
    case 'bun':
      return packageManager(program, args, next);
    case 'npx':
    case 'pnpx':
    case 'bunx':
    case 'corepack':
      return next(skipOptions(args, EXEC_OPTIONS));
    case 'c8':
    case 'nyc':
      return next(skipOptions(args, COVERAGE_OPTIONS));
    case 'php':
      return next(skipOptions(args, ['-d', '-c']));
    case 'composer':
    case 'composer.phar':
      return composer(args);
    case 'devbox':
      return args[0] === 'run' ? tasks(args.slice(1, 2)) : undefined;
    case 'lando':
      return tasks(args.slice(0, 1));
    case 'node':
      return args[0]?.includes('node_modules/')
        ? next([args[0].replace(/\.[cm]?js$/, ''), ...args.slice(1)])
        : undefined;
    case 'deno':
      return deno(args);
    case 'turbo':
    case 'lerna':
      return args[0] === 'watch' ? undefined : tasks(operands(args, [...PACKAGE_OPTIONS, '--scope']), 'lint');
    case 'nx':
      return nx(args);
    case 'python':
    case 'py':
      return python(args, next);
    case 'coverage':
      return args[0] === 'run' ? python(args.slice(1), next) : undefined;
    case 'uvx':
      return next(skipOptions(args, PYTHON_OPTIONS));
    case 'uv':
    case 'poetry':
    case 'pdm':
    case 'hatch':
    case 'pipenv':
    case 'pixi':
      return pythonManager(program, args, next);
    case 'bundle':
      return args[0] === 'exec' ? next(args.slice(1)) : undefined;
    case 'go':
      return args[0] === 'tool' ? next(args.slice(1)) : undefined;
    case 'make':
    case 'gmake':
      return make(args);
    case 'just':
    case 'task':
    case 'rake':
      if (hasFlag(args, '-n', '-l', '-T', '--show', '--summary', '--dry')) return undefined;
      return tasks(operands(args, TASK_OPTIONS));
    case 'mise':
      return mise(args);
    default:
      return undefined;
  }
}

/** What a command checks, looking through runners such as `npx`, `uv run` and `make`, launchers and containers. */
export function identify(
  program: string,
  args: readonly string[],
  inShell: InShell,
  nesting = 0,
): Identity | undefined {
  if (nesting > MAX_NESTING) return undefined;
  const next: Next = (words) => {
    // A package may be given with its scope and version: `npx @biomejs/biome@2 check`.
    const name = baseName(words[0] ?? '').split('@')[0] ?? '';
    if (among(SHELLS, name) || isWrapper(name)) return inShell(words, nesting + 1);
    return identify(name, words.slice(1), inShell, nesting + 1);
  };
  const words = launchedBy(program, args);
  const inner = words && next(words);
  if (inner) return { launched: words.length - 1, ...inner };
  const found = identifyTool(program, args) ?? throughRunner(program, args, next);
  return found && runsSeveral(program, args) ? { ...found, several: true } : found;
}
