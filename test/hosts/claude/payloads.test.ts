import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { claude } from '../../../src/hosts/claude/index.js';
import { MAX_PAYLOAD_BYTES, runHook } from '../../../src/hosts/run-hook.js';
import { CLI, Repo, scratch } from '../../support/repo.js';

const FIXTURES = new URL('../../fixtures/claude/', import.meta.url);
const captured = (repo, name) =>
  readFileSync(new URL(`${name}.json`, FIXTURES), 'utf8').replaceAll('/home/dev/project', repo.root);
const feed = (repo, name) => runHook(claude.hooks, captured(repo, name), repo.env, repo.root);
const project = () => Repo.create({ 'src/a.js': 'export const a = 1;\n' });

describe('captured payloads', () => {
  it('all pass with no fault and no decision, and leave a sound ledger with no absolute path', () => {
    const repo = project();
    const names = readdirSync(FIXTURES).filter((file) => file.endsWith('.json'));
    expect(names.length).toBeGreaterThan(50);
    for (const name of names) {
      expect(feed(repo, name.slice(0, -5)), name).not.toMatch(/permissionDecision|orch doctor/);
    }
    expect(repo.json('replay', '--check').problems).toEqual([]);
    for (const path of [repo.root, '/home/dev']) expect(JSON.stringify(repo.events())).not.toContain(path);
  });

  it.each([
    ['PreToolUse.Read', { type: 'tool.requested', kind: 'lookup', files: ['src/a.js'] }],
    ['PreToolUse.Read.in-subagent', { type: 'tool.requested', agent: expect.any(String) }],
    ['PreToolUse.Grep', { kind: 'lookup', query: expect.any(String) }],
    ['PreToolUse.Agent.background', { kind: 'delegate' }],
    ['PostToolUse.Bash', { type: 'tool.completed', status: 'ok', durationMs: expect.any(Number) }],
    ['PostToolUse.Bash.background', { status: 'unfinished' }],
    ['PostToolUse.Bash.timed-out', { status: 'unfinished' }],
    ['PostToolUseFailure.Bash', { status: 'failed', exitCode: expect.any(Number) }],
    ['PostToolUseFailure.Read', { status: 'failed' }],
    ['PostToolBatch.denied', { status: 'rejected' }],
    ['SessionStart.compact', { type: 'session.started', source: 'compact' }],
    ['SubagentStop', { type: 'subagent.finished' }],
    ['UserPromptSubmit', { type: 'turn.started' }],
  ])('%s is recorded as what it is', (name, event) => {
    const repo = project();
    feed(repo, name);
    expect(repo.events().findLast(({ v }) => v === 1)).toMatchObject(event);
  });

  it("records nothing for the client's own prompts and housekeeping", () => {
    const repo = project();
    for (const name of ['UserPromptSubmit.task-notification', 'SubagentStop.internal', 'Notification'])
      feed(repo, name);
    expect(repo.events()).toEqual([]);
  });

  it('records a payload that comes twice once, through either entry', () => {
    const repo = project();
    const payload = captured(repo, 'PostToolUse.Read');
    repo.run(process.execPath, [CLI, 'hook', 'claude'], payload);
    expect(repo.events('tool.completed')).toHaveLength(1);
    expect(repo.hook(payload)).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(repo.events('tool.completed')).toHaveLength(1);
  });
});

describe('bad input', () => {
  const pre = (fields) => JSON.stringify({ session_id: 's', hook_event_name: 'PreToolUse', ...fields });

  it.each([
    ['empty', () => ''],
    ['cut short', () => '{"session_id": "s'],
    ['not an object', () => '[null]'],
    ['binary', () => Buffer.of(0xff, 0, 0xfe)],
    ['of an unknown kind', () => pre({ hook_event_name: 'Tomorrow' })],
    ['without a tool', () => pre({})],
    ['of the wrong types', () => pre({ tool_name: 'Bash', tool_use_id: 7, tool_input: { command: [] }, cwd: {} })],
    ['huge', () => pre({ tool_name: 'Bash', tool_use_id: 'c', tool_input: { command: 'ls a; '.repeat(1e6) } })],
    ['past the limit', () => Buffer.alloc(MAX_PAYLOAD_BYTES + 1, 'x')],
  ])('a payload that is %s lets the call go on, and the next is recorded', (_, payload) => {
    const repo = project();
    const { status, stdout, stderr } = repo.hook(payload());
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    expect(Object.keys(JSON.parse(stdout || '{}')).filter((key) => key !== 'systemMessage')).toEqual([]);
    repo.quickSession('s').read('src/a.js');
    expect(repo.events('tool.completed')).toMatchObject([{ tool: 'Read', status: 'ok' }]);
  });

  it('is mentioned once', () => {
    const repo = project();
    expect(repo.hook(pre({})).stdout).toContain('systemMessage');
    expect(repo.hook(pre({})).stdout).toBe('');
  });

  it('outside a project, the hook says and writes nothing', () => {
    const place = new Repo(scratch());
    expect(place.hook(captured(place, 'PreToolUse.Read'))).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(readdirSync(place.root)).toEqual([]);
  });
});
