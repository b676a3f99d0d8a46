import { mix, phpTool, swiftTool } from './language-tools.js';
import { kindOfTask, strongestKind } from './task-names.js';
import type { Identity } from './types.js';
import { hasFlag, operands, skipOptions, when } from './words.js';

function javascriptTool(program: string, args: readonly string[]): Identity | undefined {
  const verb = args[0] ?? '';
  const has = (...flags: string[]): boolean => hasFlag(args, ...flags);
  switch (program) {
    case 'vitest':
      return when(!/^(?:watch|dev|list|init|bench)$/.test(verb) && !has('-w', '-v', '--ui'), 'test', 'vitest');
    case 'jest':
      return when(!has('-v', '--clearCache'), 'test', 'jest');
    case 'mocha':
      return when(!has('-w', '-V') && verb !== 'init', 'test', 'mocha');
    case 'ava':
      return when(!has('-w'), 'test');
    case 'playwright':
      return when(verb === 'test' && !has('--ui', '--debug'), 'test', 'playwright');
    case 'cypress':
      return when(verb === 'run', 'test');
    case 'node':
    case 'tsx':
      return when(has('--test'), 'test', 'node-test');
    case 'tsc':
    case 'tsgo':
    case 'vue-tsc':
      return when(!has('-w', '-v', '--clean', '--listFilesOnly'), has('-b', '--build') ? 'build' : 'typecheck', 'tsc');
    case 'svelte-check':
      return { kind: 'typecheck' };
    case 'eslint':
      return when(!has('-v', '--env-info', '--inspect-config'), 'lint', 'eslint');
    case 'oxlint':
    case 'stylelint':
    case 'markdownlint':
    case 'markdownlint-cli2':
      return { kind: 'lint' };
    case 'biome':
      return when(/^(?:check|lint|ci)$/.test(verb) || (verb === 'format' && !has('--write', '--fix')), 'lint', 'biome');
    case 'prettier':
      return when(has('--check', '-c'), 'lint', 'prettier');
    case 'vite':
      return when(verb === 'build' && !has('-w'), 'build', 'bundler');
    case 'tsup':
    case 'webpack':
    case 'rollup':
      return when(!has('-w', '-v') && !/^(?:serve|watch|init)$/.test(verb), 'build');
    case 'next':
    case 'nuxt':
    case 'astro':
    case 'nest':
    case 'ng':
    case 'react-scripts':
      return when(!has('-w'), kindOfTask(verb, 'typecheck'));
    default:
      return undefined;
  }
}

function pythonTool(program: string, args: readonly string[]): Identity | undefined {
  const has = (...flags: string[]): boolean => hasFlag(args, ...flags);
  switch (program) {
    case 'pytest':
    case 'py.test':
      return when(!has('--co', '--collect-only', '--fixtures', '--markers', '--looponfail', '-V'), 'test', 'pytest');
    case 'unittest':
      return { kind: 'test', tool: 'unittest' };
    case 'manage.py':
    case 'django-admin':
      return when(args[0] === 'test', 'test');
    case 'tox':
    case 'nox': {
      const named = strongestKind(args.map((arg) => kindOfTask(arg)));
      return when(!has('-l', '-a', '--notest') && !/^(?:list|config|devenv)$/.test(args[0] ?? ''), named ?? 'test');
    }
    case 'mypy':
      return when(!has('-V'), 'typecheck', 'mypy');
    case 'pyright':
    case 'basedpyright':
      return when(!has('-w'), 'typecheck', 'pyright');
    case 'ty':
    case 'pyrefly':
      return when(args[0] === 'check', 'typecheck', 'ruff');
    case 'ruff':
      return when(!has('-w') && (args[0] === 'check' || has('--check', '--diff')), 'lint', 'ruff');
    case 'black':
    case 'isort':
      return when(has('--check', '--check-only'), 'lint');
    case 'flake8':
    case 'pylint':
      return { kind: 'lint' };
    case 'pre-commit':
      return when(args[0] === 'run', 'lint');
    default:
      return undefined;
  }
}

function go(args: readonly string[]): Identity | undefined {
  const [verb] = skipOptions(args, ['-C']);
  if (hasFlag(args, '-list', '-n')) return undefined;
  if (verb === 'test') return hasFlag(args, '-c') ? { kind: 'build', tool: 'go' } : { kind: 'test', tool: 'go-test' };
  return when(verb === 'build' || verb === 'vet', verb === 'vet' ? 'lint' : 'build', 'go');
}

function cargo(args: readonly string[]): Identity | undefined {
  const [verb = '', next] = operands(args, ['--config', '-Z', '--color']).filter((arg) => !arg.startsWith('+'));
  if (verb === 'test' || verb === 't' || (verb === 'nextest' && next === 'run')) {
    return hasFlag(args, '--no-run') ? { kind: 'build', tool: 'cargo' } : { kind: 'test', tool: 'cargo-test' };
  }
  if (verb === 'build' || verb === 'b') return { kind: 'build', tool: 'cargo' };
  if (verb === 'check' || verb === 'c') return { kind: 'typecheck', tool: 'cargo' };
  return when(verb === 'clippy' || (verb === 'fmt' && hasFlag(args, '--check')), 'lint', 'cargo');
}

function maven(args: readonly string[]): Identity | undefined {
  const skipsTests = hasFlag(args, '-DskipTests', '-Dmaven.test.skip');
  const kinds = operands(args, ['-pl', '--projects', '-f', '--file', '-P', '-s', '-T', '-rf']).map((goal) => {
    if (/^(?:test|verify|package|install|integration-test|surefire:test)$/.test(goal))
      return skipsTests ? 'build' : 'test';
    if (goal === 'compile' || goal === 'test-compile') return 'build';
    return goal.endsWith(':check') ? 'lint' : undefined;
  });
  return when(!hasFlag(args, '-v'), strongestKind(kinds), 'maven');
}

function gradle(args: readonly string[]): Identity | undefined {
  const tasks = operands(args, ['-x', '--exclude-task', '-p', '--project-dir', '--tests', '--console']);
  const kinds = tasks.map((task) => kindOfTask(task.slice(task.lastIndexOf(':') + 1)));
  return when(!hasFlag(args, '-t', '--continuous', '-m', '-v'), strongestKind(kinds), 'gradle');
}

function otherTool(program: string, args: readonly string[]): Identity | undefined {
  const verb = args[0] ?? '';
  switch (program) {
    case 'go':
      return go(args);
    case 'gotestsum':
      return { kind: 'test', tool: 'go-test' };
    case 'golangci-lint':
      return when(verb === 'run', 'lint', 'golangci-lint');
    case 'staticcheck':
      return when(!hasFlag(args, '-version', '-list-checks', '-explain'), 'lint', 'go');
    case 'cargo':
      return cargo(args);
    case 'mvn':
    case 'mvnw':
      return maven(args);
    case 'gradle':
    case 'gradlew':
      return gradle(args);
    case 'dotnet':
      if (verb === 'format') return when(hasFlag(args, '--verify-no-changes'), 'lint', 'dotnet');
      return when((verb === 'test' || verb === 'build') && !hasFlag(args, '-t'), kindOfTask(verb), 'dotnet');
    case 'rspec':
      return when(!hasFlag(args, '-v'), 'test', 'rspec');
    case 'rubocop':
    case 'standardrb':
      return when(!hasFlag(args, '-v', '-V', '-L', '--show-cops', '--auto-gen-config'), 'lint', 'rubocop');
    case 'ruby':
      return when(!hasFlag(args, '-c') && args.some((arg) => /(?:_test|_spec|\btest_\w{1,80})\.rb$/.test(arg)), 'test');
    case 'mix':
      return mix(args);
    case 'rails':
    case 'sbt':
    case 'bazel':
    case 'bazelisk':
      return when(/^(?:test|build|compile)(?::|$)/.test(verb), kindOfTask(verb));
    case 'ctest':
    case 'bats':
      return when(!hasFlag(args, '-N'), 'test');
    case 'shellcheck':
    case 'actionlint':
      return { kind: 'lint' };
    default:
      return undefined;
  }
}

/** What a tool checks when it is called directly with these arguments. */
export function identifyTool(program: string, args: readonly string[]): Identity | undefined {
  return (
    javascriptTool(program, args) ??
    pythonTool(program, args) ??
    phpTool(program, args) ??
    swiftTool(program, args) ??
    otherTool(program, args)
  );
}
