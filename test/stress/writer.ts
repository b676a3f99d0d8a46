/**
 * `writer NAME SESSION PAUSE_MS`: runs the hook's code over and over in one process, since starting Node for each
 * append would leave the lock idle. Prints a call's id once the hook has finished with it, or `!` and a fault.
 */
import { claudeHooks } from '../../src/hosts/claude/adapter.js';
import { runHook } from '../../src/hosts/run-hook.js';

const [name, session, pauseMs] = process.argv.slice(2);

function append(count: number) {
  const id = `${name}-${count}`;
  const call = { tool_name: 'Bash', tool_input: { command: 'date' }, tool_use_id: id };
  const payload = JSON.stringify({ session_id: session, hook_event_name: 'PreToolUse', ...call });
  const reply = runHook(claudeHooks, payload, process.env, process.cwd());
  process.stdout.write(reply ? `!${reply}` : `${id}\n`, () => setTimeout(append, Number(pauseMs), count + 1));
}
append(0);
