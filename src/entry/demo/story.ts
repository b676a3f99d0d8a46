import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { SuggestionMade } from '../../events/types.js';
import type { Answer } from '../../events/values.js';
import { findSuggestion } from '../../features/delegation/answers.js';
import { accepts } from '../../features/delegation/preference-manager.js';
import { openEngine } from '../../features/index.js';
import { LESSONS_FILE, withoutFooter } from '../../features/lessons/file.js';
import type { Reply, ScriptedSession } from '../../hosts/index.js';
import { writeAtomic } from '../../platform/files.js';
import { requireProject } from '../../platform/project.js';
import { SAMPLE_FILES } from './sample.js';
import type { Stage } from './stage.js';

export interface Audience {
  chapter(title: string): void;
  say(text: string): void;
  /** Shows a suggestion and gives the answer to it. */
  ask(made: SuggestionMade): Promise<Answer>;
}

type Step = [label: string, play: (session: ScriptedSession) => Reply];

const read = (file: string): Step => [`Read ${file}`, (session) => session.read(file)];

const EXPLORING: Step[] = [
  read('auth/routes.py'),
  read('auth/middleware.py'),
  ['git status', (session) => session.shell('git status')],
  read('auth/models.py'),
  ['Grep login', (session) => session.search('login')],
  read('auth/utils.py'),
  read('auth/tokens.py'),
];

function setUp(stage: Stage, audience: Audience): void {
  audience.chapter('orch init, in a scratch repository');
  for (const [file, text] of Object.entries(SAMPLE_FILES)) writeAtomic(join(stage.project, file), text);
  stage.git('init', '-q');
  audience.say(stage.orch(['init']).split('\n\n')[0] ?? '');
}

async function firstSession(stage: Stage, audience: Audience): Promise<void> {
  audience.chapter('A scripted agent reads its way through auth/');
  const session = stage.session('demo-1');
  session.start();
  for (const [label, play] of EXPLORING) {
    audience.say(label);
    play(session);
  }
  const answer = await audience.ask(findSuggestion(openEngine(requireProject(stage.project))));
  const { context } = session.ask(answer);
  if (accepts(answer)) session.delegate(context, (subagent) => subagent.read('auth/tokens.py'));
  audience.say(accepts(answer) ? 'The subagent ran and reported.' : 'The agent carries on by itself.');

  audience.chapter('It runs the tests, fixes the code, and runs them again');
  const test = (): void => {
    const result = stage.attempt(process.execPath, ['--test']);
    session.shell('node --test', () => result);
    audience.say(`node --test ${result.status === 0 ? 'passes' : 'fails'}`);
  };
  test();
  audience.say('Edit auth/tokens.py');
  session.edit('auth/tokens.py', '= 60', '= 3600');
  test();
  session.stop();
}

function secondSession(stage: Stage, audience: Audience): void {
  audience.chapter('A second session explores in the same way');
  const session = stage.session('demo-2');
  session.start();
  for (const [label, play] of EXPLORING) {
    audience.say(label);
    const { notice, context } = play(session);
    if (!notice) continue;
    audience.say(notice.replace(/:\n.*/s, '.'));
    if (context.includes('[orch:')) session.delegate(context, (subagent) => subagent.read('auth/utils.py'));
    break;
  }
  session.stop();
  const steps = stage.orch(['log']).split('\n');
  audience.say(['', ...steps.filter((line) => /demo-2 .* (suggestion|delegation)\./.test(line))].join('\n'));
}

function aRule(stage: Stage, audience: Audience): void {
  audience.chapter('The team adds a rule');
  audience.say(stage.orch(['rules', 'add', 'use-uv', '--run', 'pip install', '--say', 'Use uv add.']));
  const session = stage.session('demo-rule');
  session.start();
  for (const command of ['cd auth && pip install pyjwt', 'git log --grep "pip install"']) {
    const { reason } = session.shell(command);
    audience.say(reason ? `${command}: refused\n  ${reason}` : `${command}: passes`);
  }
  session.stop();
}

function twoAgents(stage: Stage, audience: Audience): void {
  audience.chapter('Two agents work under an intent that owns auth/');
  audience.say(stage.orch(['intent', 'add', 'AUTH-1', '--name', 'Tidy the user model', '--scope', 'auth/**']));
  const [first, second] = [stage.session('demo-3'), stage.session('demo-4')] as const;
  const show = (label: string, { reason }: Reply): void =>
    audience.say(reason ? `${label}: refused\n  ${reason}` : `${label}: done`);
  for (const session of [first, second]) {
    session.start();
    session.select('AUTH-1');
    session.read('auth/models.py');
  }
  show('The first edits billing/invoice.py', first.edit('billing/invoice.py', '20', '21'));
  show('The first edits auth/models.py', first.edit('auth/models.py', 'name = ""', 'name: str = ""'));
  show('The second edits auth/models.py', second.edit('auth/models.py', 'User', 'Account'));
  second.read('auth/models.py');
  show('The second reads it again and edits it', second.edit('auth/models.py', 'User', 'Account'));
  for (const session of [first, second]) session.stop();
}

/** True when the clone's state and lessons equal the original's. */
function cloneAndReplay(stage: Stage, audience: Audience): boolean {
  audience.chapter('Commit, clone, and orch replay in the clone');
  const clone = join(stage.dir, 'clone');
  stage.git('add', '-A');
  stage.git('commit', '-qm', 'Make tokens last an hour');
  stage.git('clone', '-q', '.', clone);
  audience.say(stage.orch(['replay'], clone));
  const lessonsIn = (dir: string): string => readFileSync(join(dir, LESSONS_FILE), 'utf8');
  const [original, copy] = [stage.project, clone].map((dir) => stage.orch(['replay', '--json'], dir) + lessonsIn(dir));
  audience.say(`The clone's state and lessons ${original === copy ? 'equal' : 'DIFFER FROM'} the original's.`);
  audience.chapter(LESSONS_FILE);
  audience.say(withoutFooter(lessonsIn(clone)));
  return original === copy;
}

export async function playDemo(stage: Stage, audience: Audience): Promise<boolean> {
  setUp(stage, audience);
  await firstSession(stage, audience);
  secondSession(stage, audience);
  aRule(stage, audience);
  twoAgents(stage, audience);
  return cloneAndReplay(stage, audience);
}
