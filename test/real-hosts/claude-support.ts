import type { Repo } from '../support/repo.js';

/** Every suggested prompt carries this, so it picks the subagent's lane. */
export const MARKER = '[orch:';
export const REPORT = 'Tokens are issued at auth/tokens.py:3.';
export const args = ['--allowedTools', 'Read,Grep,Edit,Bash,Agent'];

export const read = (repo: Repo, file: string) => ({ tool: 'Read', input: { file_path: repo.path(file) } });
export const bash = (command: string) => ({ tool: 'Bash', input: { command } });
export const subagent = (repo: Repo) => ({ [MARKER]: [read(repo, 'auth/tokens.py'), { text: REPORT }] });

export const authExample = (repo: Repo) => [
  read(repo, 'auth/routes.py'),
  read(repo, 'auth/middleware.py'),
  bash('git status'),
  read(repo, 'auth/models.py'),
  { tool: 'Grep', input: { pattern: 'login' } },
  read(repo, 'auth/utils.py'),
  read(repo, 'auth/tokens.py'),
];

export const story = (repo: Repo) =>
  repo
    .events()
    .map(({ type }) => type)
    .filter((type) => /^(suggestion|delegation|tool\.refused)/.test(type));

/** Each request with its completion, in the order asked. */
export function calls(repo: Repo) {
  const events = repo.events();
  return events
    .filter((event) => event.type === 'tool.requested')
    .map((request) => ({
      ...request,
      ...events.find((event) => event.type === 'tool.completed' && event.callId === request.callId),
    }));
}

export const DIALOG = /1\. Yes[\s\S]*2\. No[\s\S]*3\. Always[\s\S]*4\. Never/;
/** What an error, a subagent call or text meant for the model looks like on the screen. */
export const ALARMING = /denied|not run|error|failed|Agent\(\{|subagent_type|\[orch:|a hook that/i;
