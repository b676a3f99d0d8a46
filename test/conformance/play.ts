import { SAMPLE_FILES } from '../../src/entry/demo/sample.js';
import { copyCall } from '../real-hosts/rig/copy-call.js';
import type { ModelRequest } from '../real-hosts/rig/script.js';
import { Repo, scratch } from '../support/repo.js';
import type { Call, Driver } from './driver.js';

export type Step =
  | Call
  /** Happens between two calls, while the client waits for the model. */
  | { kind: 'act'; act(): unknown }
  /** Makes these calls until the model is handed a subagent call, and then that one. */
  | { kind: 'until-handed'; calls: Call[] };

export interface Played {
  /** What the model was told before its first call. */
  opening: string;
  /** What it was told after each call, by the call object. */
  told: Map<Call, string>;
  /** What it was told each time that it had stopped and was sent back. */
  sentBack: string[];
}

export const read = (path: string): Call => ({ kind: 'read', path });
export const shell = (command: string): Call => ({ kind: 'shell', command });
export const write = (path: string, content: string): Call => ({ kind: 'write', path, content });
export const edit = (path: string, from: string, to: string): Call => ({ kind: 'edit', path, from, to });
export const act = (deed: () => unknown): Step => ({ kind: 'act', act: deed });

/** The sample project with `orch init` run for these hosts, all committed. */
export function repoFor(...drivers: Driver[]) {
  const repo = new Repo(`${scratch()}/project`);
  repo.git('init', '-q', '-b', 'main');
  for (const [file, text] of Object.entries(SAMPLE_FILES)) repo.write(file, text);
  must(repo, 'init', ...drivers.flatMap(({ host }) => ['--host', host]));
  repo.commit('Start');
  return repo;
}

/** Runs `orch` as a person would, and throws if it fails. */
export function must(repo: Repo, ...args: string[]) {
  const { status, stderr } = repo.orch(...args);
  if (status !== 0) throw new Error(`orch ${args.join(' ')}: ${stderr}`);
}

export function handedCall({ subagentTool }: Driver, news: string): Call | undefined {
  if (!news.includes(`${subagentTool}({`)) return undefined;
  return { kind: 'delegate', input: {}, ...copyCall(subagentTool)({ news } as ModelRequest) };
}

async function* script(driver: Driver, steps: Step[], played: Played): AsyncGenerator<Call, void, string> {
  for (const step of steps) {
    if (step.kind === 'act') await step.act();
    else if (step.kind !== 'until-handed') played.told.set(step, yield step);
    else {
      for (const call of step.calls) {
        const news = yield call;
        played.told.set(call, news);
        const handed = handedCall(driver, news);
        if (!handed) continue;
        played.told.set(handed, yield handed);
        break;
      }
    }
  }
}

/** One session of `steps`. `retry` is played each time the agent is sent back. Rejects if the host ended it early. */
export async function play(driver: Driver, repo: Repo, steps: Step[], retry: Step[] = []): Promise<Played> {
  const played: Played = { opening: '', told: new Map(), sentBack: [] };
  let calls = script(driver, steps, played);
  let stage = 'new';
  await driver.play(repo, async (news) => {
    if (stage === 'new') played.opening = news;
    if (stage === 'done') {
      played.sentBack.push(news);
      calls = script(driver, retry, played);
    }
    const { done, value } = await calls.next(news);
    stage = done ? 'done' : 'under way';
    return done ? undefined : value;
  });
  if (stage !== 'done') throw new Error(`The session ended after ${played.told.size} calls, before its script did.`);
  return played;
}
