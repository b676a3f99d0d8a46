/** Agents side by side in one clone: who is live, where their work overlaps, and where each one's work stands. */
import type { Feature } from '../../engine/feature.js';
import { CHANGED, recap } from './brief.js';
import { overlap } from './overlap.js';
import { presence, scanTurn } from './presence.js';
import { otherHolders } from './who.js';

export const team: Feature = {
  projections: [CHANGED],
  middleware: [scanTurn, presence, overlap],
  brief: otherHolders,
  recap,
};
