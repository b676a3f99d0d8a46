import { join } from 'node:path';
import { shellWord } from '../../src/platform/shell-word.js';
import { installPinned } from '../real-hosts/rig/install.js';
import type { BenchProject } from './project.js';
import { NODE, type Runner } from './race.js';

export const RIVAL = { name: 'cc-safety-net', version: '2.4.5' };

export const rivalScript = async () => join(await installPinned(RIVAL), RIVAL.name, 'dist/bin/cc-safety-net.js');

/** Another project's hook, from npm, on the same payloads. It runs only before a call. */
export async function rivalHook(project: BenchProject): Promise<Runner> {
  const script = await rivalScript();
  const send = (fields: object) =>
    project.shell(
      `${NODE} ${shellWord(script)} hook --coding-cli`,
      JSON.stringify({ session_id: 'rival', cwd: project.root, ...fields }),
    );
  const harmful = { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'git reset --hard' } };
  if (!send(harmful).stdout.includes('git.reset-hard')) throw new Error(`${RIVAL.name} is not at work`);
  return ({ name, payload }, round) => {
    if (!name.endsWith(', before')) return undefined;
    const { ms, stdout } = send(payload(project.root, round));
    if (stdout) throw new Error(`${RIVAL.name} did not let "${name}" pass: ${stdout}`);
    return ms;
  };
}
