/** The patterns of find, grep and sed, as JavaScript's. */
import type { Pattern } from '../new-text.js';

export type Syntax = 'basic' | 'extended' | 'perl' | 'fixed';

const CLASSES: Readonly<Record<string, string>> = {
  alnum: 'A-Za-z0-9',
  alpha: 'A-Za-z',
  blank: ' \\t',
  digit: '0-9',
  lower: 'a-z',
  space: '\\s',
  upper: 'A-Z',
  xdigit: '0-9A-Fa-f',
};

const REGEX_TOKEN = /\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|./gs;
const GLOB_TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|\*\*\/|\*+|\{[^{}]*\}|./gs;

const quoted = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const isBracket = (token: string): boolean => token.length > 2 && token.startsWith('[');

function bracket(token: string): string {
  const inside = token
    .slice(1, -1)
    .replace(/\[:(\w+):\]|\\(?![nt])|\]/g, (all, name?: string) => (name ? (CLASSES[name] ?? '') : `\\${all}`));
  return `[${inside}]`;
}

function posixToken(token: string, at: number, tokens: readonly string[], isBasic: boolean): string {
  if (isBracket(token)) return bracket(token);
  if (token === '\\<' || token === '\\>') return '\\b';
  if (/^\\[ac-mo-ru-zAC-RT-VX-Z]$/.test(token)) return token.charAt(1);
  if (!isBasic) return token;
  // In basic syntax these are plain until they are escaped.
  if (/^\\?[(){}|+?]$/.test(token)) return token.length === 1 ? `\\${token}` : token.charAt(1);
  const isFirst = /^(\\[(|])?$/.test(tokens[at - 1] ?? '');
  const isLast = /^(\\[)|])?$/.test(tokens[at + 1] ?? '');
  const isPlain = (token === '^' && !isFirst) || (token === '*' && isFirst) || (token === '$' && !isLast);
  return isPlain ? `\\${token}` : token;
}

export function regexSource(pattern: string, syntax: Syntax): string {
  if (syntax === 'fixed') return quoted(pattern);
  if (syntax === 'perl') return pattern.replace(/\\Q(.*?)(?:\\E|$)/gs, (_, text: string) => quoted(text));
  const tokens = pattern.match(REGEX_TOKEN) ?? [];
  return tokens.map((token, at) => posixToken(token, at, tokens, syntax === 'basic')).join('');
}

/** In a `plain` glob, as of find and git, `*` crosses folders. In a `nested` one only `**` does, and `{a,b}` is a choice. */
export function globSource(glob: string, style: 'plain' | 'nested'): string {
  return glob.replace(GLOB_TOKEN, (token) => {
    if (isBracket(token)) return bracket(token.replace(/^\[!/, '[^'));
    if (token === '?') return '.';
    if (token === '**/') return style === 'plain' ? '.*/' : '(?:.*/)?';
    if (token.startsWith('*')) return style === 'nested' && token === '*' ? '[^/]*' : '.*';
    if (token.length === 1 || token.startsWith('\\')) return quoted(token.slice(-1));
    const options = token
      .slice(1, -1)
      .split(',')
      .map((option) => globSource(option, style));
    return style === 'nested' ? `(?:${options.join('|')})` : `\\{${options.join(',')}\\}`;
  });
}

/** Undefined for what JavaScript cannot read. */
export function patternOf(source: string, flags = ''): Pattern | undefined {
  try {
    new RegExp(source, flags);
    return { source, flags };
  } catch {
    return undefined;
  }
}
