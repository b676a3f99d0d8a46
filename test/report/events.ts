import { ulid } from 'ulid';

/** Makes events in order, a second apart. */
export function eventMaker() {
  let seq = 0;
  return (session: string, fields: object) => {
    const ms = Date.UTC(2026, 0, 1) + ++seq * 1000;
    return { v: 1, id: ulid(ms, Math.random), at: new Date(ms).toISOString(), session, seq, ...fields };
  };
}

/** A call's request and outcome: 10 characters in, and 90 back. */
export function call(id: number, request: object = {}, outcome: object = {}) {
  const both = { callId: `c${id}`, tool: 'tool' };
  return [
    { type: 'tool.requested', ...both, kind: 'lookup', inputChars: 10, ...request },
    { type: 'tool.completed', ...both, status: 'ok', resultChars: 90, ...outcome },
  ];
}
