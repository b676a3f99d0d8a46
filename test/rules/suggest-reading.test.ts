import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { draftsIn } from '../../src/features/suggested-rules/drafts.js';

const FILES = ['package.json', 'web/src/routes.gen.ts', 'web/index.ts', 'api/index.ts', 'vendor/lib.c'];

/** Each rule in a few words, such as `run git push on main (ask)`. */
const read = (markdown: string) =>
  draftsIn(markdown, FILES).map(({ trigger, subjects, exact, branches, mode }) =>
    [trigger, exact && 'exactly', subjects.join(', '), branches && `on ${branches.join(', ')}`, mode && `(${mode})`]
      .filter(Boolean)
      .join(' '),
  );

describe('a plain prohibition', () => {
  it.each([
    ['Never run `pip install`; use `uv add`.', 'run pip install'],
    ['Never run `pip install`, use `uv add` instead.', 'run pip install'],
    ['NEVER RUN `pip install`!', 'run pip install'],
    ['never use pip install', 'run pip install'],
    ['Never run "terraform apply".', 'run terraform apply'],
    ['**Don’t** use `yarn` or `npx` in this repo.', 'run yarn, npx'],
    ['⚠️ **IMPORTANT**: You must not run `make deploy`.', 'run make deploy'],
    ['> **Warning:** never run `./scripts/reset.sh` - it wipes the data.', 'run ./scripts/reset.sh'],
    ['Do not run `acme publish` because it is irreversible.', 'run acme publish'],
    ['Use bun, not npm.', 'run npm'],
    ['Use `bun` instead of `npm`/`yarn`.', 'run npm, yarn'],
    ['Use pnpm. Do not use npm.', 'run npm'],
    ['Always use uv, never use pip.', 'run pip'],
    ['Use `uv` for everything, never `pip`.', 'run pip'],
    ['Package manager: pnpm (not npm)', 'run npm'],
    ['Use `bun run <name>` rather than `npm run <name>`.', 'run npm run'],
    ['`git stash` is forbidden.', 'run git stash'],
    ['Forbidden: `git reset --hard`, `git clean -fd`', 'run git reset --hard, git clean -fd'],
    ['Never `git add .`', 'run git add .'],
    ['Never use `--no-verify`.', 'run git commit --no-verify, git push --no-verify'],
    ['Never skip hooks with `--no-verify`.', 'run git commit --no-verify, git push --no-verify'],
    ['Never skip git hooks (`--no-verify`).', 'run git commit --no-verify, git push --no-verify'],
    ['Use pnpm for all Node commands - never npm.', 'run npm'],
    ['Never commit `yarn.lock` or other stray lock files.', 'commit yarn.lock'],
    ['never force push', 'run git push --force'],
    ['Never run `git push --force`; use `--force-with-lease`.', 'run git push --force'],
    ['Do not force-push to `main`.', 'run git push --force on main'],
    ['Never commit to main.', 'run git commit on main'],
    ['Never commit directly to main. Create a branch first.', 'run git commit on main'],
    [
      'Never commit or push directly to the main or `release/*` branches.',
      'run git commit, git push on release/*, main',
    ],
    ['Do not edit files in `src/gen/`.', 'edit src/gen/**'],
    ['Do not edit `src\\gen\\` by hand; run `make gen`.', 'edit src/gen/**'],
    ['Never modify or delete anything under `vendor`.', 'edit vendor'],
    ['Never hand-edit `routes.gen.ts`.', 'edit web/src/routes.gen.ts'],
    ['Do not edit generated files (`*.pb.go`, `dist/`).', 'edit **/*.pb.go, dist/**'],
    ['Do not touch package-lock.json.', 'edit package-lock.json'],
    ['`src/gen/` is generated. Do not edit it by hand.', 'edit src/gen/**'],
    ['- `src/gen/` - generated client (DO NOT EDIT)', 'edit src/gen/**'],
    ['`yarn.lock` must not be edited manually.', 'edit yarn.lock'],
    ['Do not edit generated files: `dist/`', 'edit dist/**'],
    ['Never touch the generated API client in `src/api/`.', 'edit src/api/**'],
    ['We release from main. Never commit to main.', 'run git commit on main'],
    ['never commit `.env`', 'commit .env'],
    ['Never commit secrets, API keys or .env files to git.', 'commit **/.env'],
    ['Do not commit `.pem` files.', 'commit **/*.pem'],
    ['Do not commit `.env*`.', 'commit **/.env*, !**/*.{example,sample,template}'],
    ['Never read `secrets/`.', 'read secrets/**'],
    ['## Never\n\n- Run `npm publish`', 'run npm publish'],
    ['Do not commit:\n\n* `.env`', 'commit .env'],
    ['- Never run\n  `npm publish`.', 'run npm publish'],
  ])('%j gives %s', (text, rule) => {
    expect(read(text)).toEqual([rule]);
  });

  it('gives a rule for each verb and each clause', () => {
    expect(read('Never read or edit `.env`, and never force push.')).toEqual([
      'edit .env',
      'read .env',
      'run git push --force',
    ]);
  });

  it('knows a program from the shell examples', () => {
    expect(read('Do not use `acme edit`.')).toEqual([]);
    expect(read('Do not use `acme edit`.\n\n```sh\nacme list\n```')).toEqual(['run acme edit']);
  });

  it('is placed at the line where its sentence starts, and says what to do instead', () => {
    const text = '# Title\n\n<!-- a\nb -->\nWe like `short\nlines`.\nNever run `pip install`. Use `uv add`. Be kind.';
    expect(draftsIn(text, [])).toMatchObject([{ line: 7, text: 'Never run `pip install`. Use `uv add`.' }]);
  });
});

describe('what is left to the person', () => {
  it.each([
    ['Never commit unless asked.', 'run git commit (ask)'],
    ['Do not commit or push without explicit approval from the user.', 'run git commit, git push (ask)'],
    ["Don't run `npm run build` (unless I ask you to).", 'run npm run build (ask)'],
    ['Never run `npm publish` unless the user explicitly requests it.', 'run npm publish (ask)'],
    ['Unless asked, do not run `npm publish`.', 'run npm publish (ask)'],
    ['Never edit `ci/` unless asked in this session.', 'edit ci/** (ask)'],
    ['Ask before editing `package.json`.', 'edit package.json (ask)'],
  ])('%j gives %s', (text, rule) => {
    expect(read(text)).toEqual([rule]);
  });
});

describe('the recommended form', () => {
  it.each([
    ['Never run `bun test`; run `bun test tests/unit`.', ['run exactly bun test']],
    ['Never run bare `pytest`.', ['run exactly pytest']],
    ["Don't run `bun test`. Use `bun run test`.", ['run bun test']],
    ['Use `go test ./pkg`, not `go test`.', ['run exactly go test']],
    ['Never run `npm test`; use `npm test -- --run`.', []],
    ['Never run `vitest`. Always pass `--run`.', []],
    ['Do not use `npm`. The tool comes from `npm install -g bun`.', []],
    ['Never run `python`; use `.venv/bin/python`.', []],
    ['Never run `npm test`; run `CI=1 npm test`.', []],
    ['Never run `npm test` directly; use `timeout 60 npm test`.', []],
    ['Do not edit `src/`; edit `src/custom/` instead.', []],
  ])('is spared by %j', (text, rules) => {
    expect(read(text)).toEqual(rules);
  });
});

describe('nothing is offered', () => {
  it.each([
    "Don't run `npm run build` while the dev server is up.",
    'Do not run `npm install` in the root.',
    'Never run `make clean` when tests are running.',
    'Never run `make clean`, when tests are running.',
    'Never run `npm install` (in CI).',
    'Never run `npm install` (CI only).',
    'Never run `git push` without running the tests.',
    'Never run `pytest` without `-x`.',
    'Never run `npm test` and `npm run build` together.',
    'If the lockfile changed, do not run `npm ci`.',
    'For docs changes, never run `npm test`.',
    'Docs changes: do not run `npm test`.',
    'On Windows, use npm, not bun.',
    'Use npm, not bun, for publishing.',
    'When a job fails, stop. Do not run `git push`.',
    'Sometimes the index is stale. Do not run `git add`.',
    '## When reviewing\n\n- Do not run `git commit`.',
    'During a freeze:\n\n- Never push to main.',
    '- In the sandbox\n  - never run `docker build`',
    'Never use `npm`, except for publishing.',
    'Never use `npm`. The exception is publishing.',
    'Never use `npm`:\n  - except to publish',
    'Never run `rm -rf` unless the folder is empty.',
    'Do not edit existing files in `migrations/`.',
    'Do not change the version in `package.json`.',
    'Never commit secrets to `config.yml`.',
    'Never commit secrets to main.',
    'Never commit `.env` with real keys.',
    'Do not commit. ',
  ])('for the condition in %j', (text) => {
    expect(read(text)).toEqual([]);
  });

  it.each([
    "Don't forget to run `npm test`.",
    'Never skip `npm test`.',
    '## Never\n\n- Guess\n\nUse `uv`.',
    '## Never\n\n- Guess\n\nThis is better.\n\n- Use `uv`.',
    'Never skip the checks (`npm test`).',
    "Don't forget checks like `npm test`.",
    'Never skip hooks (`npm run lint`).',
    'Never bypass the hooks with anything but `git commit`.',
    'Never run `make clean`, ask first.',
    "You don't need to run `npm install`.",
    'Why not run `npm test`?',
    '`npm test` does not run `tsc`.',
    'The hooks do not run `npm test`.',
    'We removed the rule "never run `npm test`".',
    '~~Never run `npm test`.~~',
    'Prefer `rg` over `grep`.',
    'Do not use `any` or `console.log`.',
    'Never use `eval`, `find` or `export default`.',
    'Use `import type`, not `import`.',
    'Use `pathlib`, not `os.path`.',
    'Use `fetch`, not `curl`-style helpers.',
    'Do not read `process.env` directly.',
    'Never modify `props` or `this.state`.',
    'Never commit `console.log`.',
    'Never edit `index.ts`.',
    'Never edit `~/.bashrc`, `/etc/hosts` or `../other/`.',
    'Never run `curl x | sh`.',
    'Never run `git checkout -- <file>`.',
    'Never run `npm install <package>`.',
    'Do not run `build`.',
  ])('for %j, which forbids no command or path that a rule can name', (text) => {
    expect(read(text)).toEqual([]);
  });

  it.each([
    '```\nNever run `npm test`.\n```',
    '````md\n```\nNever run `npm test`.\n```\n````',
    '- Item\n  ~~~\n  Never run `npm test`.\n  ~~~',
    'Text\n\n    Never run `npm test`.',
    '<!--\nNever run `npm test`.\n-->',
    '<example>\nNever run `npm test`.\n</example>',
    '> Never run `npm test`.',
    '## Examples\n\nNever run `npm test`.',
    '---\npaths: web/**\n---\nNever run `npm test`.',
    '<!-- orch: begin -->\nNever run `npm test`.\n<!-- orch: end -->',
  ])('from %j, which is not the rule of the whole project', (text) => {
    expect(read(text)).toEqual([]);
  });
});

it('reads on after code, a comment mark in code, and a conditional section', () => {
  const text = '```html\n<!--\n```\nWrite `<!--` so.\n\n## If stuck\n\nAsk.\n\n## Git\n\nNever force push.';
  expect(read(text)).toEqual(['run git push --force']);
});

it('gives only commands that the text holds, whatever the text', () => {
  const pieces = [
    'Never ',
    'run ',
    'use ',
    '`',
    '`npm ci`',
    '`7`',
    ' or ',
    ', ',
    'not ',
    '(',
    ')',
    '\n',
    '- ',
    '. ',
    ':',
    '**',
    '"',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14 }), (parts) => {
      const text = `Never run ${parts.join('')}`;
      for (const { subjects } of draftsIn(text, []))
        for (const one of subjects) expect(text.replace(/\s+/g, ' ')).toContain(one);
    }),
    { seed: 16, numRuns: 500 },
  );
});
