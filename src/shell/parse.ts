import { type ParsedScript, parse } from 'unbash';
import { MAX_PARSED_CHARS } from './limits.js';
import type { Findings } from './model.js';

export interface Parsed {
  script: ParsedScript;
  source: string;
  whole: boolean;
}

export function parseBounded(line: string, found: Findings): Parsed {
  const source = line.slice(0, MAX_PARSED_CHARS);
  const script = parse(source);
  const stop = Math.min(
    source.length === line.length ? Infinity : source.length,
    ...(script.errors ?? []).map((error) => error.pos),
  );
  if (stop === Infinity) return { script, source, whole: true };
  found.complete = false;
  return { script: { ...script, commands: script.commands.filter((node) => node.end < stop) }, source, whole: false };
}
