/** Formatters and linters that rewrite the paths they are given. */
import type { Arg, Call, Target } from '../model.js';
import { baseName, resolve } from '../paths.js';
import { literal } from '../scope.js';
import { listed, splitGlob } from './listed.js';
import { among, parseOptions } from './options.js';

interface Formatter {
  /** One of these options makes it write. Without the field, it writes by default. */
  on?: string;
  /** These keep it from writing. */
  off?: string;
  /** Short options whose value may be a path. */
  valued?: string;
  /** Of the files that it takes from a folder. */
  extensions: string;
  ignoreFile?: string;
  /** Its long options have one dash. */
  oneDash?: true;
}

const JS = 'js jsx mjs cjs ts tsx mts cts';
const WEB = `${JS} json jsonc css`;
const PYTHON = 'py pyi';
const BIOME: Formatter = { on: 'write fix apply apply-unsafe', off: 'staged changed', extensions: WEB };
const GO: Formatter = { on: 'w', extensions: 'go', oneDash: true };
const RUFF: Formatter = { on: 'fix fix-only', off: 'diff no-fix', extensions: PYTHON };

/** By program, or by program and subcommand. */
const FORMATTERS: Readonly<Record<string, Formatter>> = {
  prettier: { on: 'w write', extensions: `${WEB} scss less html vue md mdx yaml yml`, ignoreFile: '.prettierignore' },
  'biome check': BIOME,
  'biome format': BIOME,
  'biome lint': BIOME,
  eslint: { on: 'fix', valued: 'c o', extensions: JS, ignoreFile: '.eslintignore' },
  oxlint: { on: 'fix', valued: 'c', extensions: JS, ignoreFile: '.eslintignore' },
  oxfmt: { off: 'check list-different', valued: 'c', extensions: JS, ignoreFile: '.prettierignore' },
  stylelint: { on: 'fix', valued: 'c o i', extensions: 'css', ignoreFile: '.stylelintignore' },
  markdownlint: { on: 'f fix', off: 'i', valued: 'c o p', extensions: 'md', ignoreFile: '.markdownlintignore' },
  'deno fmt': { off: 'check', valued: 'c', extensions: `${WEB} md` },
  'dprint fmt': { valued: 'c', extensions: JS },
  ruff: RUFF,
  'ruff check': { ...RUFF, valued: 'o' },
  'ruff format': { off: 'check diff', extensions: PYTHON },
  black: { off: 'check diff c code', extensions: PYTHON },
  isort: { off: 'c check check-only diff df d stdout s skip skip-glob', valued: 'p', extensions: PYTHON },
  autopep8: { on: 'i in-place', extensions: 'py' },
  autoflake: { on: 'i in-place', extensions: 'py' },
  yapf: { on: 'i in-place', off: 'e', extensions: 'py' },
  gofmt: GO,
  gofumpt: GO,
  goimports: GO,
  rustfmt: { off: 'check emit print-config', extensions: '' },
  'clang-format': { on: 'i', off: 'n dry-run', extensions: '', oneDash: true },
  shfmt: { on: 'w write', extensions: 'sh bash', oneDash: true },
  rubocop: { on: 'a A x autocorrect autocorrect-all auto-correct', valued: 'c o r', extensions: 'rb' },
  stylua: { off: 'c check g glob', valued: 'f', extensions: 'lua', ignoreFile: '.styluaignore' },
  'dart format': { off: 'o output', extensions: 'dart' },
  'mix format': { off: 'check-formatted dry-run', extensions: '' },
};

const VALUED = `config config-path plugin cache-location cache-dir output-file rulesdir settings-path settings-file src \
style format output-format reporter parser local`;
/** With these it writes nothing, or leaves out files that are not worked out here. */
const DOUBTS = `h help version stdin stdin-filepath stdin-filename stdin-file-path exclude excludes extend-exclude \
force-exclude include ignore-path ignore-pattern`;

const RUNNERS = 'npx pnpx bunx uvx npm pnpm yarn bun uv poetry pipenv pdm hatch bundle python python3';
/** Any other word of a runner, such as `--filter`, may move the tool to another folder. */
const RUNNER_WORDS = `exec dlx x run tool -m -- -y --yes --no --no-install --bun -q --quiet -s --silent --offline \
--frozen --locked --no-sync --dev --all-extras`;
const RUNNER_VALUED = '-p --package --with --from --python --extra --group';

/** The program that a runner such as `npx` starts, and its arguments. */
function behindRunner({ program, args }: Call): [string, Arg[]] {
  if (!among(RUNNERS, program) || (program === 'npm' && args[0]?.value === 'run')) return [program, args];
  for (let at = 0; at < args.length; at++) {
    const word = args[at]?.value ?? '';
    if (among(RUNNER_VALUED, word.split('=')[0] ?? '')) at += word.includes('=') ? 0 : 1;
    else if (!among(RUNNER_WORDS, word)) {
      return [baseName(word).split('@')[0] ?? '', args.slice(args[at + 1]?.value === '--' ? at + 2 : at + 1)];
    }
  }
  return [program, args];
}

/** Many of them expand a quoted glob themselves. */
function withGlobExpanded(arg: Arg, dir: string | undefined): Arg {
  if (arg.glob || !arg.literal || !/[*{]/.test(arg.literal)) return arg;
  const { start, test } = splitGlob(arg.literal, 'nested');
  return { ...arg, found: listed([start], dir, { among: 'unignored', filters: [test] }) };
}

/** What a formatter may rewrite. The rest of its effect is that of any program, so a linter stays a check. */
export function formatted(call: Call): Target[] {
  const [program, args] = behindRunner(call);
  const name = [`${program} ${args[0]?.value}`, program].find((key) => Object.hasOwn(FORMATTERS, key));
  const tool = name && FORMATTERS[name];
  if (!tool) return [];
  const words = args
    .slice(name === program ? 0 : 1)
    .map((arg) => (tool.oneDash && /^-\w[\w-]/.test(arg.value) ? { ...arg, value: `-${arg.value}` } : arg));
  const { operands, has } = parseOptions(words, { valued: `${VALUED} ${tool.valued ?? ''}` });
  const writes = (!tool.on || has(tool.on)) && !has(`${DOUBTS} ${tool.off ?? ''}`);
  if (!writes || operands.some(({ value }) => value.startsWith('!'))) return [];
  const ignoreFile = tool.ignoreFile && resolve(call.dir, literal(tool.ignoreFile));
  const formatter = { extensions: tool.extensions.split(' '), ignoreFile };
  return operands.map((arg) => ({ arg: withGlobExpanded(arg, call.dir), mode: 'modify', formatter }));
}
