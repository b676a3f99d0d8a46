import { describe, expect, it } from 'vitest';
import { ALL_HOSTS, complaints, repoWith, runTool, seenByGit } from './support.js';

const TEAMS = {
  'AGENTS.md': '# Rules\n\n- Use tabs.\n',
  '.gemini/settings.json': '{ "context": { "fileName": ["AGENTS.md"] }, "tools": ["a", "b"] }\n',
  '.roo/mcp.json': '{\n  "mcpServers": {\n    "db": { "command": "db", "args": ["-v"] }\n  }\n}\n',
};
const CHECKS = { prettier: ['--check', '.'], biome: ['ci', '--error-on-warnings'] };
const FIXES = { prettier: ['--write', '.'], biome: ['check', '--write'] };

const SET_UPS: [keyof typeof CHECKS, string, Record<string, string>][] = [
  ['prettier', 'no configuration', {}],
  ['prettier', "the team's settings", TEAMS],
  [
    'prettier',
    'tabs and long lines',
    { ...TEAMS, '.prettierrc': '{ "useTabs": true, "printWidth": 120, "singleQuote": true, "semi": false }' },
  ],
  [
    'prettier',
    'YAML and wrapped prose',
    { ...TEAMS, '.prettierrc.yaml': 'tabWidth: 4\nproseWrap: always\nprintWidth: 60\n' },
  ],
  ['prettier', 'code', { 'prettier.config.mjs': "export default { tabWidth: 4, semi: false, endOfLine: 'crlf' };" }],
  [
    'prettier',
    'overrides',
    {
      'package.json':
        '{ "prettier": { "useTabs": true, "overrides": [{ "files": "*.json", "options": { "useTabs": false, "tabWidth": 3 } }] } }',
    },
  ],
  [
    'prettier',
    'EditorConfig',
    {
      '.editorconfig': 'root = true\n[*]\nindent_style = tab\n[*.{json,yml}]\nindent_style = space\nindent_size = 4\n',
    },
  ],
  ['biome', 'its defaults', { ...TEAMS, 'biome.json': '{}' }],
  ['biome', 'only a dependency', { 'package.json': '{ "devDependencies": { "@biomejs/biome": "2" } }' }],
  [
    'biome',
    'git followed',
    {
      ...TEAMS,
      '.gitignore': '',
      'biome.json': '{ "vcs": { "enabled": true, "clientKind": "git", "useIgnoreFile": true } }',
    },
  ],
  [
    'biome',
    'spaces',
    {
      'biome.jsonc':
        '{ "formatter": { "indentStyle": "space", "lineWidth": 120 }, "json": { "formatter": { "indentWidth": 4 } } }',
    },
  ],
];

describe('what init writes for every host', () => {
  it.each(SET_UPS)('passes %s with %s', (tool, _, files) => {
    const repo = repoWith(files);
    runTool(repo, tool, ...FIXES[tool]);
    expect(repo.orch('init', ...ALL_HOSTS).status).toBe(0);
    expect(runTool(repo, tool, ...CHECKS[tool])).toBe('passes');
  });

  it('passes a formatter that came later, after another init, which changes nothing that is committed', () => {
    const repo = repoWith();
    repo.orch('init', ...ALL_HOSTS);
    repo.write('biome.json', '{}\n');
    repo.commit();
    repo.orch('init');
    expect([runTool(repo, 'biome', ...CHECKS.biome), seenByGit(repo)]).toEqual(['passes', '']);
  });

  it('takes a block of an earlier release, however it has been wrapped since, for its own', () => {
    const repo = repoWith({ '.prettierrc': 'proseWrap: always\n', '.roorules': 'Use tabs.\n' });
    repo.orch('init', '--host', 'codex', 'roo');
    for (const file of ['AGENTS.md', '.roorules']) repo.write(file, repo.read(file).replace(/<!-- prettier.*\n/g, ''));
    runTool(repo, 'prettier', '--write', 'AGENTS.md');
    expect(repo.json('init').changes).toEqual([]);
    expect(
      complaints(repo, 'Codex CLI')
        .map(({ message }) => message)
        .join(),
    ).not.toContain('wiring');
  });
});
