/** The question about delegation, as a form of the client's. The name of its field marks it as ours. */
import { QUESTION_HEADER, type Question } from '../../engine/signal.js';
import { type JsonObject, objectOf } from '../../platform/json.js';

export const ASK_TOOL = 'ask_user';

export function formOf({ text, options }: Question): JsonObject {
  const oneOf = options.map(({ label, description }) => ({ const: label, title: `${label}: ${description}` }));
  return { message: text, requestedSchema: { properties: { [QUESTION_HEADER]: { type: 'string', oneOf } } } };
}

/** A form with more fields is the model's own: one message covers them all, so ours could not take its place. */
export function asksOurQuestion({ requestedSchema }: JsonObject): boolean {
  return Object.keys(objectOf(objectOf(requestedSchema).properties)).join() === QUESTION_HEADER;
}

/** Undefined when the person declined or cancelled the form. */
export function answerIn(result: string): string | undefined {
  return /^User responded: (.*)/s.exec(result)?.[1];
}
