/** Text for a model, in the Markdown files that hosts read. */
import type { Plan } from './plan.js';

const comment = (line: string): string => `<!-- ${line} -->`;

/** Has Prettier leave Markdown as it is, however the project wraps and indents its own. */
export function unformatted(markdown: string): string {
  return [comment('prettier-ignore-start'), markdown.trimEnd(), `${comment('prettier-ignore-end')}\n`].join('\n\n');
}

/** Puts our block in a file that may be the team's. Where it cannot go, a note says why, and what is `lost`. */
export function addInstructions(plan: Plan, path: string, markdown: string, lost: string): void {
  const obstacle = plan.attempt(() => {
    const isHidden = plan.isLocalOnly && !plan.isShared(path);
    plan.block(path, `\n${unformatted(markdown)}\n`, comment);
    if (isHidden) plan.exclude(path);
    else plan.stopExcluding(path);
  });
  if (obstacle) plan.notes.push(`${obstacle.reason}, so it is left alone. ${lost}`);
}
