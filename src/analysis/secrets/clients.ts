import { CLIENTS, type Client, STDIN_FLAGS } from './client-table.js';
import { secrecyOf } from './names.js';
import { hasAny, type Span } from './spans.js';
import { isQuote, isReference, secretIn } from './values.js';
import { inputSecrets, type Pipeline, type Word } from './words.js';

/**
 * Secrets that are known only by the program that takes them: `mysql -px`, `echo x | sudo -S`.
 * If the text was cut, its last pipeline may have lost such a reader, and is taken to have one.
 */
export function findClientSecrets(text: string, pipelines: () => Pipeline[], isCut: boolean): Span[] {
  const clients = mentionedClients(text);
  const spans: Span[] = [];
  if (clients.length === 0 && !isCut && !hasAny(text, STDIN_FLAGS)) return spans;
  for (const pipeline of pipelines()) {
    let readsSecret = isCut && pipeline.at(-1)?.at(-1)?.end === text.length;
    for (const words of pipeline) {
      readsSecret ||= words.some((word) => STDIN_FLAGS.includes(word.raw));
      for (const client of clients) {
        const args = argumentsOf(client, words);
        if (!args) continue;
        readsSecret ||= client.stdin === true;
        spans.push(...flagSecrets(text, client, args), ...operandSecrets(text, client, args));
      }
    }
    if (readsSecret) spans.push(...inputSecrets(text, pipeline));
  }
  return spans;
}

function mentionedClients(text: string): Client[] {
  const clients: Client[] = [];
  for (let i = 0; i < CLIENTS.length; i++) {
    const client = CLIENTS[i] as Client;
    if (client.when && !text.includes(client.when)) continue;
    if (hasAny(text, client.programs.replaceAll('*', '').split(' '))) clients.push(client);
  }
  return clients;
}

/** A client's arguments. It may stand anywhere in the command, as after `sudo` or `docker exec`. */
function argumentsOf({ programs, when }: Client, words: Word[]): Word[] | undefined {
  const names = programs.split(' ');
  const mentions = (word: Word): boolean => {
    const program = word.raw.slice(word.raw.lastIndexOf('/') + 1).replace('.exe', '');
    return names.some((name) => (name.endsWith('*') ? program.startsWith(name.slice(0, -1)) : program === name));
  };
  const at = words.findIndex(mentions);
  const args = words.slice(at + 1);
  return at >= 0 && (!when || args.some((word) => word.raw.includes(when))) ? args : undefined;
}

function flagSecrets(text: string, client: Client, args: Word[]): Span[] {
  const spans: Span[] = [];
  for (const kind of ['flags', 'attached', 'pairs'] as const) {
    for (const flag of client[kind]?.split(' ') ?? []) {
      for (const [i, word] of args.entries()) {
        const value = flagValue(flag, word, kind === 'attached' ? undefined : args[i + 1]);
        if (!value || isPortMapping(flag, text.slice(value.start, value.end))) continue;
        spans.push(...(kind === 'pairs' ? pairSecret(text, value) : secretIn(text, value.start, value.end)));
        // What follows is the command that sshpass runs, where `-p` is a port.
        if (client.programs === 'sshpass') break;
      }
    }
  }
  return spans;
}

function flagValue(flag: string, word: Word, next: Word | undefined): Span | undefined {
  const { raw, start, end } = word;
  if (raw === flag) return next;
  if (raw.startsWith(`${flag}=`)) return { start: start + flag.length + 1, end };
  if (flag.length > 2) return undefined;
  if (raw.startsWith(flag) && !raw.startsWith('-keyout') && raw !== '-key') return { start: start + 2, end };
  if (isQuote(raw[0]) && raw.startsWith(flag, 1)) return { start: start + 3, end: end - 1 };
  // Short flags run together, as in `curl -sSu`.
  return raw.endsWith(flag[1] as string) && /^-[sSfLkvqr]+.$/.test(raw) ? next : undefined;
}

/** In `docker run --name mysql -p3306:3306` the client's name is only a container's. */
function isPortMapping(flag: string, value: string): boolean {
  return flag === '-p' && /^[\d.]+(?::\d+){1,2}$/.test(value);
}

/** Of `name=value` the value; of `user:password` both, since some services take the key as the user. */
function pairSecret(text: string, value: Span): Span[] {
  return secretIn(text, value.start, value.end).flatMap(({ start, end }) => {
    const pair = text.slice(start, end);
    const sign = pair.search(/[:=%]/);
    if (sign < 0 || isReference(pair.slice(sign + 1) || pair.slice(0, sign))) return [];
    return pair[sign] === '=' ? secretIn(text, start + sign + 1, end) : [{ start, end }];
  });
}

function operandSecrets(text: string, { operands, when }: Client, args: Word[]): Span[] {
  const redirect = args.findIndex((word) => '<>'.includes(word.raw[0] as string) || word.raw.startsWith('2>'));
  const plain = args.slice(0, redirect < 0 ? undefined : redirect).filter((word) => !word.raw.startsWith('-'));
  const whole = (word: Word | undefined): Span[] => (word ? secretIn(text, word.start, word.end) : []);
  switch (operands) {
    case undefined:
      return [];
    case 'last':
      return plain.length > 1 ? whole(plain.at(-1)) : [];
    case 'after-when':
      return plain.flatMap((word, i) => (word.raw === when ? whole(plain[i + 1]) : []));
    case 'after-secret-name':
      return plain.flatMap((word, i) => (isSettingName(word.raw) ? whole(plain[i + 1]) : []));
    case 'pairs':
      return plain.flatMap((word) => (word.raw.includes('=') ? pairSecret(text, word) : []));
    case 'user/password':
      return plain.flatMap(whole).flatMap(({ start, end }) => {
        const login = /^((?:userid=)?\w+\/)[^@\s]+/i.exec(text.slice(start, end));
        return login?.[1] ? secretIn(text, start + login[1].length, start + login[0].length) : [];
      });
    case 'pass:':
      return args.flatMap(whole).flatMap(({ start, end }) => {
        return text.startsWith('pass:', start) ? secretIn(text, start + 'pass:'.length, end) : [];
      });
  }
}

function isSettingName(raw: string): boolean {
  if (raw.includes('=') || raw.includes(' ')) return false;
  return raw.endsWith('requirepass') || raw.includes('-token.') || raw.includes('oauth.') || secrecyOf(raw) !== 'none';
}
