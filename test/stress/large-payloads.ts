import { payload } from '../support/faults.js';
import { HOOK, type Repo } from '../support/repo.js';

const MB = 1024 * 1024;
const fill = (unit: string, bytes: number) =>
  unit.repeat(Math.ceil(bytes / (Buffer.byteLength(JSON.stringify(unit)) - 2)));
const shell = (id: string, command: string, more = {}) => payload(id, { tool_input: { command }, ...more });
const raw = (id: string, json: string) =>
  payload(id, { tool_name: 'mcp__data__put', tool_input: { data: '@' } }).replace('"@"', json);

/** Each takes the call's id. */
export const LARGE_PAYLOADS: Record<string, (id: string) => string> = {
  'a 30 MB file written': (id) =>
    payload(id, {
      tool_name: 'Write',
      tool_input: { file_path: 'big.txt', content: fill('say("✓ done");\n', 30 * MB) },
    }),
  '30 MB of test output': (id) =>
    shell(id, 'npm test', { hook_event_name: 'PostToolUse', tool_response: { stdout: fill(' ✓ adds up\n', 30 * MB) } }),
  '30 MB of small JSON values': (id) => raw(id, `[${'{},'.repeat(10 * MB)}{}]`),
  '30 MB of nested JSON': (id) => raw(id, '['.repeat(15 * MB) + ']'.repeat(15 * MB)),
  'JSON nested 20,000 deep': (id) => raw(id, `${'{"a":'.repeat(20_000)}1${'}'.repeat(20_000)}`),
  'a 1 MB command': (id) => shell(id, fill('cat a.txt | grep b && ', MB)),
  'a 1 MB word': (id) => shell(id, `curl ${fill('token=a/', MB)}`),
  'a 1 MB heredoc': (id) => shell(id, `cat > a.txt <<EOF\n${fill('some $text\n', MB)}EOF`),
  'a command nested 50,000 deep': (id) => shell(id, `${'echo $('.repeat(50_000)}date${')'.repeat(50_000)}`),
  'subshells nested 50,000 deep': (id) => shell(id, `${'( '.repeat(50_000)}date${' )'.repeat(50_000)}`),
};

export function hookInSmallHeap(repo: Repo, text: string | Buffer) {
  return repo.run(process.execPath, ['--max-old-space-size=256', HOOK, 'claude'], text);
}
