import { dotnetFormats } from './formats/dotnet.js';
import { elixirFormats } from './formats/elixir.js';
import type { Format, Place, Reading } from './formats/format.js';
import { goFormats } from './formats/go.js';
import { javascriptFormats } from './formats/javascript.js';
import { jvmFormats } from './formats/jvm.js';
import { phpFormats } from './formats/php.js';
import { pythonFormats } from './formats/python.js';
import { rubyFormats } from './formats/ruby.js';
import { runnerFormats } from './formats/runners.js';
import { rustFormats } from './formats/rust.js';
import { swiftFormats } from './formats/swift.js';
import { withoutTaskLabel } from './lines.js';

/** A line that says how a run went, with its format. */
export interface Sign extends Reading {
  format: Format;
  /** Its index among the output's lines. */
  line: number;
}

/** Built on demand, since most hook calls read no output. The first matching rule wins. */
function allFormats(): Format[] {
  return [
    phpFormats,
    elixirFormats,
    javascriptFormats,
    pythonFormats,
    goFormats,
    rustFormats,
    jvmFormats,
    dotnetFormats,
    rubyFormats,
    swiftFormats,
    runnerFormats,
  ].flatMap((formats) => formats());
}

function readLine(line: string, place: Place, formats: readonly Format[]): Sign | undefined {
  for (const format of formats) {
    for (const [pattern, read] of format.rules) {
      const match = pattern.exec(line);
      const reading = match && read(match, place);
      if (reading) return { ...reading, format, line: place.at };
    }
  }
  return undefined;
}

export function readSigns(lines: readonly string[]): Sign[] {
  const formats = allFormats();
  const bare = lines.map((line) => withoutTaskLabel(line.trimStart()).trimStart());
  return lines.flatMap((raw, at) => {
    const [line, place] = [raw.trimStart(), { lines: bare, at }];
    if (line === '') return [];
    return (
      readLine(line, place, formats) ?? (bare[at] === line ? undefined : readLine(bare[at] ?? '', place, formats)) ?? []
    );
  });
}

/** Whether a sign shows that something was really checked. A count of files, or of no failures, does not. */
export function showsWork({ verdict, scope, passed, failed, closing, format }: Sign): boolean {
  if (verdict !== 'passed') return false;
  if (passed !== undefined) return passed > 0;
  return failed === undefined && !closing && !(scope === 'run' && format.kinds[0] === 'test');
}
