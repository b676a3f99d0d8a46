import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import type { Subcommand } from '../../../engine/feature.js';
import { disabledMark, loadSettings, REGISTRY_FILE, requireSettings } from '../../../engine/settings/settings.js';
import { Plan } from '../../../hosts/install/plan.js';
import { JSON_FLAG, type JsonFlag } from '../../../platform/arguments.js';
import { writeAtomic } from '../../../platform/files.js';
import { objectOf } from '../../../platform/json.js';
import { unlinked } from '../../../platform/links.js';
import { isLocalOnly } from '../../../platform/local-only.js';
import { print, printJson, warn } from '../../../platform/terminal.js';
import { here } from '../here.js';

function flip(on: boolean, { shared = false, json }: JsonFlag & { shared?: boolean }): void {
  const project = here();
  const mark = unlinked(project, disabledMark(project));
  if (shared) {
    const plan = new Plan(project);
    plan.editJson(join(project.dir, REGISTRY_FILE.name), (registry) => {
      const spelled = Object.keys(objectOf(registry.get([]))).find((key) => key.toLowerCase() === 'enabled');
      registry.set([spelled ?? 'enabled'], on);
    });
    plan.apply();
  }
  if (on) rmSync(mark, { force: true });
  else if (!shared) writeAtomic(mark, '');
  const enabled = on && requireSettings(project).enabled;
  if (on && !enabled) process.exitCode = 1;
  const { settings } = loadSettings(project);
  const isOverruled = (on || shared) && settings?.overridden?.includes('enabled') && settings.enabled !== on;
  if (isOverruled) warn(`hook_registry.local.json keeps orch ${on ? 'off' : 'on'} for you. Take "enabled" out of it.`);
  if (json) printJson({ enabled, shared });
  else if (isOverruled && !shared) return;
  else if (on && !enabled && !isOverruled)
    print('orch is still off for everyone, in hook_registry.json. Use "orch enable --shared".');
  else
    print(
      `orch is ${on ? 'on' : 'off'} ${shared && !isLocalOnly(project) ? 'for everyone, once you commit hook_registry.json' : 'in this clone'}.`,
    );
}

function register(program: Command): void {
  for (const on of [true, false]) {
    program
      .command(on ? 'enable' : 'disable')
      .description(`switch orch ${on ? 'on' : 'off'} in this clone`)
      .option('--shared', 'for everyone, in hook_registry.json')
      .option(...JSON_FLAG)
      .action((flags) => flip(on, flags));
  }
}

export const switchCommand: Subcommand = {
  job: 'setup',
  examples: ['orch disable', 'orch disable --shared', 'orch enable'],
  register,
};
