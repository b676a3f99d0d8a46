/** Tells an agent a lesson with paths when it first reads or changes such a path. */
import { ownedByEach } from '../../analysis/scope/match.js';
import type { CallStep, Middleware, Outcome } from '../../engine/middleware.js';
import { SENDER } from '../../engine/signal.js';
import { pushCapped } from '../../platform/lists.js';
import { code } from '../../platform/markdown.js';
import { clip } from '../../platform/text.js';
import type { SessionProjection } from '../../store/index.js';
import { pathsOf, shown } from '../rules/triggers.js';
import { mayName, scopeOf } from './paths.js';
import { isWrittenId, pathLessons, WRITTEN } from './written.js';

/** Only the latest this many are told. `orch` refuses to add more, so only a merge can pass it. */
export const MAX_PATH_LESSONS = 200;
/** Room for every lesson in force, and for as many that were retired meanwhile. */
const REMEMBERED_LESSONS = 2 * MAX_PATH_LESSONS;
const REMEMBERED_SUBAGENTS = 64;
/** The rest come with the next touch. */
const MOST_AT_ONCE = 8;

/** The ids of the lessons that are in each agent's context. */
interface Told {
  main: string[];
  /** The one that was last told something comes last. */
  subagents: { agent: string; lessons: string[] }[];
}

function toldTo({ main, subagents }: Told, agent: string | undefined): string[] {
  return agent === undefined ? main : (subagents.find((one) => one.agent === agent)?.lessons ?? []);
}

export const TOLD: SessionProjection<Told> = {
  over: 'session',
  name: 'told',
  initial: () => ({ main: [], subagents: [] }),
  evolve(told, event): Told {
    if (event.type === 'session.started' && (event.source === 'compact' || event.source === 'clear')) told.main = [];
    if (event.type !== 'lesson.recalled' || !isWrittenId(event.lesson)) return told;
    const { agent } = event;
    const lessons = toldTo(told, agent);
    pushCapped(lessons, event.lesson, REMEMBERED_LESSONS);
    if (agent !== undefined) {
      told.subagents = told.subagents.filter((one) => one.agent !== agent);
      pushCapped(told.subagents, { agent, lessons }, REMEMBERED_SUBAGENTS);
    }
    return told;
  },
};

function tell({ facts, signal: { agent }, stateOf }: CallStep<'pre'> | CallStep<'post'>): Outcome | undefined {
  const inForce = pathLessons(stateOf(WRITTEN)).slice(-MAX_PATH_LESSONS);
  if (inForce.length === 0) return undefined;
  const told = new Set(toldTo(stateOf(TOLD), agent));
  const untold = inForce.filter(({ id }) => !told.has(id));
  if (untold.length === 0) return undefined;
  const touched = pathsOf([...facts.writes, ...facts.unforeseen, ...shown(facts)]).filter((path) => path !== '.');
  const near = untold.flatMap((lesson) => {
    const { id, paths = [] } = lesson;
    const scope = paths.some((glob) => touched.some((path) => mayName(glob, path.normalize()))) && scopeOf(id, paths);
    return scope ? { lesson, scope } : [];
  });
  const owned = ownedByEach(
    near.map(({ scope }) => scope),
    touched,
  );
  const due = near
    .flatMap(({ lesson }, at) => (owned[at]?.[0] ? { lesson, path: owned[at][0] } : []))
    .slice(0, MOST_AT_ONCE);
  if (due.length === 0) return undefined;
  const lines = due.map(({ lesson, path }) => `for ${code(clip(path, 120))}: ${lesson.text}`);
  return {
    events: due.map(({ lesson }) => ({ type: 'lesson.recalled', agent, lesson: lesson.id })),
    context:
      lines.length === 1 ? `${SENDER} keeps a lesson ${lines[0]}` : [`${SENDER} keeps lessons`, ...lines].join('\n- '),
  };
}

/** After the call, it also knows the files that a command changed unforeseen. */
export const tellOnTouch: Middleware = {
  name: 'lessons',
  stage: 'advise',
  pre: (step) => (step.dialect.contextBeforeTool ? tell(step) : undefined),
  post: tell,
};
