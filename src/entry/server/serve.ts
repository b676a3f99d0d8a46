import { setFlagsFromString } from 'node:v8';
import { reportFault } from '../../engine/faults.js';
import { openEngine } from '../../features/index.js';
import { watchLessons } from '../../features/lessons/watch.js';
import { messageOf } from '../../platform/errors.js';
import { linkInState } from '../../platform/links.js';
import { keepNurseriesSmall } from '../../platform/nursery.js';
import { findProject, type Project } from '../../platform/project.js';
import { Background } from './background.js';
import { Desk } from './desk.js';
import { answerRequest } from './request.js';
import { serveTools } from './tools.js';

function serveHooks(background: Background, onError: (error: unknown) => void): Desk {
  const desk = new Desk((request, isWithdrawn) => answerRequest(request, background, isWithdrawn), onError);
  process.once('exit', () => desk.close());
  try {
    if (process.platform !== 'win32') desk.open();
  } catch {
    // Node answers the hooks then, and `orch doctor` says so.
    desk.close();
  }
  return desk;
}

/** The host keeps this process alive anyway, so it answers the hooks and keeps the lessons current. */
async function attend(project: Project, background: Background): Promise<() => Promise<void>> {
  const onError = (error: unknown): unknown => reportFault(project, 'mcp', messageOf(error));
  const desk = serveHooks(background, onError);
  const catchUp = (): Promise<void> => background.catchUp(project);
  const stopWatching = await watchLessons(openEngine(project), { by: 'hook', onError, catchUp });
  return () => {
    desk.close();
    return stopWatching();
  };
}

/** Serves until the host closes standard input. A server of the `user`'s wiring does nothing outside a project. */
export async function serve(cwd: string, { user }: { user?: boolean }): Promise<void> {
  keepNurseriesSmall();
  // Each function runs too seldom to be compiled by its own merit, and the interpreter takes a fifth longer.
  setFlagsFromString('--always-sparkplug');
  const project = findProject(cwd);
  const background = new Background();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit());
  const stop = project && !linkInState(project) ? attend(project, background) : undefined;
  await serveTools(cwd, user && !project ? undefined : background);
  process.stdin.once('end', async () => (await stop)?.());
}
