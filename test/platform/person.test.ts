import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { rememberedPerson } from '../../src/platform/person.js';
import { projectAt } from '../../src/platform/project.js';
import { withoutIdentity } from '../support/people.js';
import { Repo, scratch } from '../support/repo.js';

function anonymous() {
  const repo = withoutIdentity(new Repo(scratch()));
  repo.git('init', '-q', '-b', 'main');
  /** Asked twice, so that the next question meets a settled cache. */
  const person = (env = {}) => [0, 1].map(() => rememberedPerson(projectAt(repo.root), { ...repo.env, ...env }))[1];
  return { repo, person, of: (address: string) => person({ GIT_AUTHOR_EMAIL: address }) };
}

it('is nobody where git would only guess, or has blank settings', () => {
  const { repo, person } = anonymous();
  expect(person()).toBeUndefined();
  repo.git('config', 'user.email', ' ');
  expect(person({ GIT_AUTHOR_EMAIL: '' })).toBeUndefined();
});

it('is the same whatever the letter case, blanks, name and project', () => {
  const { person, of } = anonymous();
  expect(of('ada@example.invalid')).toMatch(/^[0-9a-f]{16}$/);
  expect(person({ GIT_AUTHOR_EMAIL: ' <Ada@Example.INVALID> ', GIT_AUTHOR_NAME: 'A' })).toBe(
    anonymous().of('ada@example.invalid'),
  );
  expect(of('bob@example.invalid')).not.toBe(of('ada@example.invalid'));
});

it('never changes between releases, since ledgers hold it', () => {
  expect(anonymous().of('ada@example.invalid')).toBe('29c5fa51edc3feab');
});

it('goes by the name where there is no address', () => {
  const { repo, person } = anonymous();
  repo.git('config', 'user.name', 'Ada  Lovelace');
  expect(person()).toBeDefined();
  expect(person({ GIT_AUTHOR_NAME: 'ada lovelace' })).toBe(person());
  expect(person({ GIT_AUTHOR_NAME: 'Bob' })).not.toBe(person());
});

it('follows each change to the address that git gives an author', () => {
  const { repo, person, of } = anonymous();
  repo.env.GIT_AUTHOR_NAME = 'Ada';
  const write = (file: string, name: string) =>
    writeFileSync(join(repo.home, file), `[user]\nemail = ${name}@x.invalid\n`);
  const changes: [string, () => unknown][] = [
    ['env', () => Object.assign(repo.env, { EMAIL: 'env@x.invalid' })],
    ['xdg', () => mkdirSync(join(repo.home, '.config/git'), { recursive: true }) && write('.config/git/config', 'xdg')],
    ['global', () => write('.gitconfig', 'global')],
    ['global', () => repo.git('config', '--global', `includeIf.gitdir:${repo.root}/.path`, '~/work')],
    ['work', () => write('work', 'work')],
    ['again', () => write('work', 'again')],
    ['again', () => write('side', 'side') ?? repo.git('config', '--global', 'includeIf.onbranch:side.path', 'side')],
    ['side', () => repo.git('checkout', '-q', '-b', 'side')],
    ['local', () => repo.git('config', 'user.email', 'local@x.invalid')],
    ['author', () => repo.git('config', '--global', 'author.email', 'author@x.invalid')],
    ['given', () => Object.assign(repo.env, { GIT_AUTHOR_EMAIL: 'given@x.invalid' })],
  ];
  for (const [name, change] of changes) {
    change();
    expect(repo.git('var', 'GIT_AUTHOR_IDENT')).toContain(`<${name}@x.invalid>`);
    expect(person(), name).toBe(of(`${name}@x.invalid`));
  }
});

it('leaves EMAIL out when git does', () => {
  const { repo, person } = anonymous();
  repo.git('config', 'user.useConfigOnly', 'true');
  expect(person({ EMAIL: 'ada@example.invalid' })).toBeUndefined();
});
