/** The `.gitignore` and `.gitattributes` of `.orchestration`. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { decidingRules, type IgnoreRule, ignores } from '../../hosts/install/git-view.js';
import type { Plan } from '../../hosts/install/plan.js';
import { ORCHESTRATION, type Project } from '../../platform/project.js';
import { splitLines } from '../../platform/text.js';

const LESSONS_RULE = '/lessons/CLAUDE.md';
const TRACK_RULE = `!${LESSONS_RULE}`;
const LOCAL_HEADING = '# From "orch init --local". "orch init --shared" takes it out.';
const OVERRIDES_HEADING = '# To be committed, whatever rules such as *.jsonl say further up.';

/** What people commit, from `.orchestration`. A `*` stands for a name that `orch` makes up. */
const COMMITTED = [
  'agent_trace/[0-9]*/*.jsonl',
  'agent_trace/decisions/*.jsonl',
  'agent_trace/packs/*.jsonl.gz',
  'hook_registry.json',
  'active_intents.yaml',
  'rules.yaml',
  'lessons/notes.md',
  ...['.gitignore', '.gitattributes', '.ignore', '.npmignore', '.prettierrc', '.typos.toml', '.biome.json'],
];
const FOLDERS = ['agent_trace/', 'agent_trace/[0-9]*/', 'agent_trace/decisions/', 'agent_trace/packs/', 'lessons/'];

const ATTRIBUTES = [
  'agent_trace/**/*.jsonl -text linguist-generated',
  // Decisions instruct agents, so a reviewer must see them. A forge collapses what is generated.
  'agent_trace/decisions/*.jsonl -text diff -linguist-generated',
  'agent_trace/packs/*.jsonl.gz binary linguist-generated',
];

const sampleOf = (pattern: string): string =>
  `${ORCHESTRATION}/${pattern.replace('[0-9]*', '2000-01').replace('*', '0')}`;

/** The rule that has git ignore each of `kinds`, where one does. By default those are what people commit. */
export function ignoredKinds(
  { root, repository }: Project,
  kinds: readonly string[] = COMMITTED,
): Map<string, IgnoreRule> {
  const rules = repository ? decidingRules(root, kinds.map(sampleOf)) : undefined;
  return new Map(
    kinds.flatMap((kind) => {
      const rule = rules?.get(sampleOf(kind));
      return rule && !rule.pattern.startsWith('!') ? [[kind, rule] as const] : [];
    }),
  );
}

/** No file inside the folder can undo that. Git can tell only of a folder that exists. */
export function isIgnoredWhole({ root, dir }: Project): boolean {
  return existsSync(dir) && ignores({ top: root, name: ORCHESTRATION });
}

/** A rule that names our folders, or stands in one, is somebody's choice. An override would undo it behind their back. */
export function isDeliberate({ source, pattern }: IgnoreRule): boolean {
  return source.includes(`${ORCHESTRATION}/`) || /\.orchestration\/.|agent_trace/.test(pattern);
}

/** A folder is let in only where a rule is in its way, so that people can still have git ignore it later. */
function kindsToLetIn({ project, isLocalOnly }: Plan): string[] {
  const rules = ignoredKinds(project, [...FOLDERS, ...COMMITTED]);
  const isWhole = isLocalOnly || (rules.size > 0 && isIgnoredWhole(project));
  return [...FOLDERS, ...COMMITTED].filter((kind) => {
    const rule = rules.get(kind);
    if (rule && isDeliberate(rule)) return false;
    return COMMITTED.includes(kind) || (rule !== undefined && !isWhole);
  });
}

/** They go first, so that any rule which a person puts in the file outranks them. */
function overrideWiderRules(plan: Plan, path: string): void {
  const text = plan.read(path) ?? '';
  const held = splitLines(text).map((line) => line.trim());
  const lacking = kindsToLetIn(plan)
    .map((pattern) => `!/${pattern}`)
    .filter((line) => !held.includes(line));
  if (lacking.length === 0) return;
  const heading = held.includes(OVERRIDES_HEADING) ? [] : [OVERRIDES_HEADING];
  plan.write(path, [...heading, ...lacking, text].join(text.includes('\r\n') ? '\r\n' : '\n'));
}

/** Gives whether git is to track the lessons file, which lasts once it has been asked for. */
export function writeIgnoreRules(plan: Plan, trackLessons: boolean): boolean {
  const path = join(plan.project.dir, '.gitignore');
  const text = plan.read(path) ?? '';
  const tracked = trackLessons || text.includes(TRACK_RULE);
  overrideWiderRules(plan, path);
  const generated = [
    '/agent_trace/agent_trace.jsonl',
    '/schemas/',
    '/.local/',
    '/rules.local.yaml',
    '/hook_registry.local.json',
    '*.tmp',
  ];
  plan.editLines(
    path,
    [
      '# Generated or local. "orch replay" and "orch init" bring them back.',
      ...generated,
      tracked ? TRACK_RULE : LESSONS_RULE,
    ],
    tracked ? [LESSONS_RULE] : [],
  );
  // Unlike a line in git's own exclude file, this one holds against any `!` rule of the team's.
  if (plan.isLocalOnly) plan.editLines(path, [LOCAL_HEADING, '*']);
  else if (text.includes(LOCAL_HEADING)) plan.editLines(path, [], [LOCAL_HEADING, '*']);
  return tracked;
}

export function writeAttributes(plan: Plan): void {
  plan.editLines(join(plan.project.dir, '.gitattributes'), ATTRIBUTES);
}
