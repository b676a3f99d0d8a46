/** Keeps an agent's changes inside the scope of the intent that it has selected. */
import type { Feature } from '../../engine/feature.js';
import { briefOnIntents } from './briefing.js';
import { handshake } from './handshake.js';
import { intentGate } from './intent-gate.js';
import { scopeWatch } from './scope-watch.js';
import { CHOICES } from './selection.js';
import { survey } from './survey.js';

export const intents: Feature = {
  projections: [CHOICES],
  middleware: [scopeWatch, handshake, intentGate, survey],
  brief: briefOnIntents,
};
