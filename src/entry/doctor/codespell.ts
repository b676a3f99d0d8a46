/** codespell reads no settings from the folder of a file, so only the project can have it skip the ledger. */
import { join } from 'node:path';
import { toolFile } from '../../hosts/install/tool-file.js';
import { namesIn } from '../../platform/files.js';
import { git } from '../../platform/git.js';
import { arrayOf, type JsonObject, objectOf, stringOf, stringsOf } from '../../platform/json.js';
import { yaml } from '../../platform/libraries.cjs';
import { isLocalOnly } from '../../platform/local-only.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { TRACE_PATH } from '../../store/index.js';
import { type Finding, warning } from './finding.js';

/** codespell matches a whole path as it was given: with or without `./`, or absolute. */
const SKIP = `*${ORCHESTRATION}/*`;
/** The first with a `skip` wins. */
const CONFIGS = ['.codespellrc', 'setup.cfg', 'pyproject.toml'];
const PRE_COMMIT = '.pre-commit-config.yaml';
const RUNNERS =
  /^(\.?lefthook.*|\.lintstagedrc.*|lint-staged\.config\..*|package\.json|Makefile|justfile|tox\.ini|prek\.toml)$/;
/** Matching time grows as a power of the wildcards. */
const MAX_STARS = 6;

/** Python's `fnmatch`, whose `*` also takes slashes. */
function skips(patterns: string, path: string): boolean {
  return patterns.split(/[\s,"'[\]]+/).some((pattern) => {
    const parts = pattern.split(/\*+/).map((part) => part.replace(/[^\w?]/g, '\\$&').replaceAll('?', '.'));
    return parts.length <= MAX_STARS && new RegExp(`^${parts.join('.*')}$`).test(path);
  });
}

const skipFlags = (text: string): string =>
  [...text.matchAll(/(?:--skip|\s-S)[=\s]*(\S+)/g)].map(([, patterns]) => patterns).join();

function configIn(top: string, file: string): { file: string; skip: string | undefined }[] {
  const sections = (toolFile(join(top, file)) ?? '').replace(/^[ \t]*[#;].*/gm, '').split(/^(?=\[)/m);
  const section = sections.find((one) => /^\[(tool\.)?codespell\]/.test(one));
  return section === undefined
    ? []
    : [{ file, skip: /^[ \t]*skip[ \t]*[=:](.*(?:\r?\n[ \t]+.*)*)/m.exec(section)?.[1] }];
}

/** Whether a pattern of pre-commit's matches. It is Python's, and may be a stranger's, so its time is bounded. */
function finds(pattern: unknown, path: string): boolean | undefined {
  const text = stringOf(pattern);
  if (text === undefined) return undefined;
  const source = text.startsWith('(?x)') ? text.slice(4).replace(/#.*|\s/g, '') : text.trim();
  const { runInNewContext } = process.getBuiltinModule('node:vm');
  try {
    return runInNewContext('new RegExp(source).test(path)', { source, path }, { timeout: 1000 }) === true;
  } catch {
    return undefined;
  }
}

function preCommitConfig(top: string): JsonObject {
  try {
    return objectOf(yaml().load(toolFile(join(top, PRE_COMMIT)) ?? ''));
  } catch {
    return {};
  }
}

/** For each of pre-commit's codespell hooks, whether it reaches `path`. */
function preCommitRuns(top: string, path: string): boolean[] {
  const config = preCommitConfig(top);
  const takes = ({ files, exclude }: JsonObject): boolean => finds(files, path) !== false && !finds(exclude, path);
  return arrayOf(config.repos)
    .flatMap((repo) => arrayOf(objectOf(repo).hooks).map(objectOf))
    .map((hook) => ({ hook, command: stringsOf(hook.id, hook.entry, hook.args).join(' ') }))
    .filter(({ command }) => command.includes('codespell'))
    .map(({ hook, command }) => {
      const types = stringsOf(hook.types, hook.types_or);
      const takesType = types.length === 0 || types.some((type) => ['text', 'file', 'jsonl'].includes(type));
      return takes(config) && takes(hook) && takesType && !skips(skipFlags(command), path);
    });
}

/** The same for each script or task file that names codespell. */
function otherRuns(top: string, path: string): boolean[] {
  const hooks = git(top, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks'])?.trim() ?? top;
  const files = [
    join(hooks, 'pre-commit'),
    join(top, '.husky', 'pre-commit'),
    ...namesIn(top)
      .filter((name) => RUNNERS.test(name))
      .map((name) => join(top, name)),
  ];
  const texts = files.map((file) => toolFile(file) ?? '').filter((text) => text.includes('codespell'));
  return texts.map((text) => !skips(skipFlags(text), path));
}

export function checkCodespell(project: Project): Finding[] {
  const top = project.repository?.top;
  if (!top || isLocalOnly(project)) return [];
  const path = `${project.prefix}${TRACE_PATH}/2000-01/0.jsonl`;
  const configs = CONFIGS.flatMap((file) => configIn(top, file));
  const runs = [...preCommitRuns(top, path), ...otherRuns(top, path)];
  const inForce = configs.find(({ skip }) => skip !== undefined);
  if (!(runs.length > 0 ? runs.includes(true) : configs.length > 0) || skips(inForce?.skip ?? '', path)) return [];
  const file = configs[0]?.file ?? CONFIGS[0];
  const line = file === 'pyproject.toml' ? `[tool.codespell]: skip = "${SKIP}"` : `[codespell]: skip = ${SKIP}`;
  const fix = inForce
    ? `Add ${SKIP} to the "skip" list in ${inForce.file}.`
    : `Add this line to ${file}, under ${line}`;
  return [warning('codespell', 'codespell would check the ledger, and so block commits or rewrite events', fix)];
}
