import { openEngine } from '../../features/index.js';
import { gonePaths } from '../../features/lessons/gone.js';
import { pathLessons, WRITTEN } from '../../features/lessons/written.js';
import type { Project } from '../../platform/project.js';
import { listed, plural } from '../../platform/text.js';
import { type Finding, warning } from './finding.js';

const SHOWN = 5;

/** Flags the lessons whose paths are gone, which no agent is told any more. */
export function checkLessons(project: Project): Finding[] {
  const gone = [...gonePaths(project, pathLessons(openEngine(project).store.aggregate(WRITTEN)))];
  const findings = gone
    .slice(0, SHOWN)
    .map(([id, globs]) =>
      warning(
        'lessons',
        `${id} has ${globs.length === 1 ? 'a path that is' : 'paths that are'} gone: no file matches ${listed(globs, 3)}`,
        `Run "orch lessons retire ${id}", and add it again with --path if it still holds.`,
      ),
    );
  const more = `paths are gone from ${plural(gone.length - SHOWN, 'more lesson')}`;
  return gone.length > SHOWN ? [...findings, warning('lessons', more, 'Run "orch lessons".')] : findings;
}
