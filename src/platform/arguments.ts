import { InputError } from './errors.js';

export interface JsonFlag {
  json?: boolean;
}

export const JSON_FLAG = ['--json', 'print JSON'] as const;

/** For an option that may be given many times. Unlike a list, it does not swallow the argument after it. */
export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function choose<T extends string>(typed: string, choices: readonly T[], what: string): T {
  const choice = choices.find((one) => one === typed.trim().toLowerCase());
  if (!choice) throw new InputError(`"${typed}" is not ${what}; choose from ${choices.join(', ')}`);
  return choice;
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** An ISO 8601 date or time, an age such as `2h`, or `now`. Without a zone it is UTC, as the ledger is. */
export function parseTime(typed: string, bareDate: 'start' | 'end'): string {
  const text = typed.trim();
  if (/^now$/i.test(text)) return new Date().toISOString();
  const [, amount, unit = ''] = /^(\d{1,4})\s*([smhdw])$/i.exec(text) ?? [];
  if (amount) return new Date(Date.now() - Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0)).toISOString();
  const [, date, time, zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*) ?(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text) ?? [];
  const ms = Date.parse(`${date}T${time ?? (bareDate === 'end' ? '23:59:59.999' : '00:00')}${zone.toUpperCase()}`);
  if (Number.isNaN(ms) || !new Date(`${date}T00:00Z`).toISOString().startsWith(`${date}`)) {
    throw new InputError(`"${typed}" is not a time; give one like 2026-03-01, 2026-03-01T14:30Z or 2h`);
  }
  return new Date(ms).toISOString();
}
