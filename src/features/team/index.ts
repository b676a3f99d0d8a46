/** Agents side by side in one clone. */
import type { Feature } from '../../engine/feature.js';
import { presence } from './presence.js';

export const team: Feature = { middleware: [presence] };
