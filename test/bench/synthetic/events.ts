import { ulid } from 'ulid';
import type { SessionEvent } from '../../../src/events/types.js';
import { call } from './calls.js';
import type { Dice } from './dice.js';
import { identifier, sourceFile } from './words.js';

/** As in the corpus: about 200 events a session, and 13 calls a turn. */
const MEAN_TURNS = 6.5;
const MEAN_CALLS_A_TURN = 12.5;
const SESSIONS_AT_ONCE = 2;

/** Takes each draft, and gives back the id of its event. */
type Script = Generator<object, void, string>;

function* suggestion(dice: Dice, callId: unknown, files: string[]): Script {
  const pattern = 'exploration';
  const id = yield {
    type: 'suggestion.made',
    callId,
    pattern,
    confidence: 0.9,
    action: 'ask',
    files,
    goal: `the ${identifier(dice)} module`,
    description: `7 of the last 10 calls were lookups, across ${files.length} files`,
    why: 'several new files were opened, and nothing has been edited yet',
    estimate: { low: 1500, high: 9000 },
  };
  const answer = dice.chance(0.5) ? { answer: 'yes', outcome: 'accepted' } : { answer: 'no', outcome: 'rejected' };
  yield { type: 'suggestion.answered', suggestion: id, pattern, ...answer };
}

function* subagent(dice: Dice, intent: string): Script {
  const agent = `a${dice.hex(16)}`;
  yield { type: 'subagent.started', agent, agentType: 'Explore' };
  for (let left = dice.around(2); left > 0; left--) {
    for (const draft of call(dice, sourceFile(dice), intent)) yield { agent, ...draft };
  }
  yield { type: 'subagent.finished', agent, resultChars: dice.around(5000) };
}

function* session(dice: Dice): Script {
  const files = Array.from({ length: 4 + dice.around(15) }, () => sourceFile(dice));
  const intent = `INT-00${1 + dice.below(2)}`;
  yield { type: 'session.started', host: 'claude', source: 'startup', model: 'scripted-model-1' };
  yield { type: 'intent.selected', intent };
  for (let turns = dice.around(MEAN_TURNS); turns > 0; turns--) {
    yield { type: 'turn.started' };
    for (let calls = dice.around(MEAN_CALLS_A_TURN); calls > 0; calls--) {
      const [request, outcome] = call(dice, dice.pick(files), intent);
      yield request;
      if (dice.chance(0.02)) yield* suggestion(dice, request.callId, files.slice(0, 5));
      if (request.kind === 'delegate') yield* subagent(dice, intent);
      yield outcome;
    }
    yield { type: 'turn.ended' };
  }
  yield { type: 'session.ended' };
}

/** `count` events of sessions that overlap, evenly spread in time. */
export function* syntheticEvents(dice: Dice, count: number, fromMs: number, toMs: number): Generator<SessionEvent> {
  const begin = () => ({
    id: [8, 4, 4, 4, 12].map((n) => dice.hex(n)).join('-'),
    script: session(dice),
    seq: 0,
    last: '',
  });
  const running = Array.from({ length: SESSIONS_AT_ONCE }, begin);
  for (let made = 0, at = 0; made < count; ) {
    if (dice.chance(0.1)) at = dice.below(running.length);
    const one = running[at];
    const { done, value } = one.script.next(one.last);
    if (done) {
      running[at] = begin();
      continue;
    }
    const ms = Math.floor(fromMs + ((toMs - fromMs) * made++) / count);
    one.last = ulid(ms, dice.next);
    const { type, ...fields } = value as SessionEvent;
    const envelope = { v: 1, id: one.last, type, at: new Date(ms).toISOString(), session: one.id, seq: ++one.seq };
    yield { ...envelope, ...fields } as SessionEvent;
  }
}
