/** Offers rules for what the project already tells its agents in prose, and for what its lessons have taught. */
import type { Feature } from '../../engine/feature.js';
import { suggestCommand } from './command.js';

export const suggestedRules: Feature = { commands: [suggestCommand] };
