import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hooksOff } from '../../../src/hosts/claude/switches.js';
import { overwrite } from '../../../src/platform/files.js';
import { Repo, scratch } from '../../support/repo.js';

const [USER, PROJECT, LOCAL] = ['home/.claude/settings.json', '.claude/settings.json', '.claude/settings.local.json'];
const [MANAGED, PART] = ['managed/managed-settings.json', 'managed/managed-settings.d/10-team.json'];
const [OFF, ON] = ['{"disableAllHooks":true}', '{"disableAllHooks":false}'];

function switchIn(files: Record<string, string>, env = {}) {
  const top = scratch();
  for (const [file, text] of Object.entries(files)) overwrite(join(top, file), text);
  const found = hooksOff({ top, home: join(top, 'home'), env, scope: 'project' }, join(top, 'managed'));
  return found && [found.setting, found.file?.slice(top.length + 1)];
}

describe("what switches Claude Code's hooks off", () => {
  it.each([USER, PROJECT, LOCAL, MANAGED, PART])('is disableAllHooks in %s', (file) => {
    expect(switchIn({ [file]: `\uFEFF${OFF}\r\n` })).toEqual(['"disableAllHooks": true', file]);
  });

  it('is decided by the strongest file that says anything, but a team cannot overrule a person', () => {
    expect(switchIn({ [USER]: OFF, [LOCAL]: ON })).toBeUndefined();
    expect(switchIn({ [USER]: OFF, [LOCAL]: '{}', [PROJECT]: 'not JSON' })?.[1]).toBe(USER);
    expect(switchIn({ [USER]: OFF, [PROJECT]: ON })?.[1]).toBe(USER);
    expect(switchIn({ [LOCAL]: ON, [MANAGED]: OFF })?.[1]).toBe(MANAGED);
    expect(switchIn({ [MANAGED]: OFF, [PART]: ON })).toBeUndefined();
  });

  it.each([
    ['"allowManagedHooksOnly": true', true],
    ['"strictPluginOnlyCustomization": true', true],
    ['"strictPluginOnlyCustomization": ["mcp","hooks"]', true],
    ['"strictPluginOnlyCustomization": ["skills"]', false],
  ])("%s counts, in an administrator's file alone: %s", (setting, counts) => {
    expect(switchIn({ [MANAGED]: `{${setting}}` })).toEqual(counts ? [setting, MANAGED] : undefined);
    expect(switchIn({ [PROJECT]: `{${setting}}` })).toBeUndefined();
  });

  it('may be a variable', () => {
    expect(switchIn({}, { CLAUDE_CODE_SAFE_MODE: '1' })).toEqual(['CLAUDE_CODE_SAFE_MODE=1', undefined]);
    expect(switchIn({}, { CLAUDE_CODE_SIMPLE: '0' })).toBeUndefined();
  });

  it('fails doctor, which names it', () => {
    const repo = Repo.create();
    repo.orch('init', '--host', 'claude');
    repo.write(PROJECT, OFF);
    const { status, stdout } = repo.orch('doctor');
    expect(status).toBe(1);
    expect(stdout).not.toContain('is wired');
    expect(stdout).toMatch(/"disableAllHooks": true in .*\.claude\/settings\.json/);
  });
});
