import type { Experience } from '../projections/experience.js';

/** What the policy has learned from a project's earlier sessions. Small, since a hook reads it. */
export interface Learned {
  responses: Experience['responses'];
}

/** `sessions` come the latest first. */
export function learnFrom(sessions: readonly { session: string; experience: Experience }[]): Learned {
  return { responses: sessions.flatMap(({ experience }) => experience.responses).slice(0, 20) };
}
