import { dotnetFormats } from './formats/dotnet.js';
import type { Format, Reading } from './formats/format.js';
import { goFormats } from './formats/go.js';
import { javascriptFormats } from './formats/javascript.js';
import { jvmFormats } from './formats/jvm.js';
import { pythonFormats } from './formats/python.js';
import { rubyFormats } from './formats/ruby.js';
import { runnerFormats } from './formats/runners.js';
import { rustFormats } from './formats/rust.js';
import { withoutTaskLabel } from './lines.js';

/** A line that shows a pass or a failure, with its format. */
export interface Sign extends Reading {
  format: Format;
}

/** Built on demand, since most hook calls read no output. The first matching rule wins. */
function allFormats(): Format[] {
  return [
    javascriptFormats,
    pythonFormats,
    goFormats,
    rustFormats,
    jvmFormats,
    dotnetFormats,
    rubyFormats,
    runnerFormats,
  ].flatMap((formats) => formats());
}

function readLine(line: string, formats: readonly Format[]): Sign | undefined {
  for (const format of formats) {
    for (const [pattern, read] of format.rules) {
      const match = pattern.exec(line);
      const reading = match && read(match);
      if (reading) return { ...reading, format };
    }
  }
  return undefined;
}

export function readSigns(lines: readonly string[]): Sign[] {
  const formats = allFormats();
  return lines.flatMap((raw) => {
    const line = raw.trimStart();
    if (line === '') return [];
    const bare = withoutTaskLabel(line).trimStart();
    return readLine(line, formats) ?? (bare === line ? undefined : readLine(bare, formats)) ?? [];
  });
}
