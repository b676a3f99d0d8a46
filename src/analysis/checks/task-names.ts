import type { CheckKind } from './types.js';

const NOT_A_CHECK =
  /^(?:watch|dev|serve|server|start|install|setup|clean|update|open|report|list|help|debug|up|down|deploy|publish|release|gen|generate|seed|prepare)$/;
const TEST = /^(?:tests?|specs?|e2e|unittests?|pytest|vitest|jest|rspec|phpunit|pest|coverage|cov)$/;
const TYPECHECK = /^(?:typecheck|typechecks|tsc|mypy|pyright|typing|phpstan|psalm|dialyzer|analyse)$/;
const LINT =
  /^(?:lint|eslint|stylelint|clippy|vet|rubocop|ruff|checkstyle|detekt|ktlint|pylint|flake8|phpcs|credo|swiftlint)$/;
const BUILD = /^(?:build|compile|assemble)$/;
const FORMAT = /^(?:fmt|format|prettier|spotless|cs|pint)$/;

/**
 * What a script, target or task checks, going by its name: `test:unit`, `check-types`, `compileJava`.
 * `plainCheck` is the kind of a bare `check`, which runs the tests in a Makefile and the linters in a package.json.
 */
export function kindOfTask(name: string, plainCheck: CheckKind = 'test'): CheckKind | undefined {
  if (/[/\\]|\.\w{1,4}$/.test(name)) return undefined;
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[ :_.#-]/)
    .filter(Boolean);
  const has = (pattern: RegExp): boolean => words.some((word) => pattern.test(word));
  // `build:dev` and `assembleDebug` name a flavour of build; `test:debug` waits for a debugger.
  const flavoured = BUILD.test(words[0] ?? '') && !has(/^(?:watch|serve|clean|deploy|publish)$/);
  if (flavoured) return 'build';
  if (has(NOT_A_CHECK) && !has(/^unit$/)) return undefined;
  if (has(/^watch$/)) return undefined;
  const checks = has(/^(?:check|verify|validate)$/);
  if (has(TYPECHECK) || (has(/^(?:types?|ts)$/) && (checks || has(TEST)))) return 'typecheck';
  if (has(LINT) || (has(FORMAT) && checks)) return 'lint';
  if (has(TEST)) return 'test';
  if (has(BUILD)) return 'build';
  if (!words.every((word) => /^(?:check|checks|verify|validate|ci|all)$/.test(word))) return undefined;
  if (words.includes('check')) return plainCheck;
  return checks || words.includes('ci') ? 'test' : undefined;
}

/** The one kind that stands for a command that names several tasks. */
export function strongestKind(kinds: readonly (CheckKind | undefined)[]): CheckKind | undefined {
  return (['test', 'typecheck', 'lint', 'build'] as const).find((kind) => kinds.includes(kind));
}
