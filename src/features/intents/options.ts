import type { Switch } from '../../engine/settings/registry.js';
import type { Settings } from '../../engine/settings/settings.js';
import { chosen } from '../../engine/settings/settings.js';

export interface GateOptions extends Switch {
  /** `enforce` denies a change outside the intent, `warn` tells the agent and lets it pass, and `off` does neither. */
  mode?: 'enforce' | 'warn' | 'off';
}

export interface Options {
  /** Reports shell writes outside the scope that could not be foreseen. */
  'scope-watch'?: Switch;
  /** Tells agents of the open intents when they start. */
  'intent-prompt'?: Switch;
  /** Records the intent that an agent selects. */
  handshake?: Switch;
  /** Keeps changes inside the selected intent. */
  'intent-gate'?: GateOptions;
}

export function gateMode(settings: Settings): NonNullable<GateOptions['mode']> {
  const { enabled = true, mode = 'enforce' } = chosen<Options>(settings)['intent-gate'] ?? {};
  return enabled ? mode : 'off';
}
