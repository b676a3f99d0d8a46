import { code } from '../support/markdown.js';
import type { Lessons } from './derive.js';

export function renderLessons({ checks, preferences }: Lessons): string {
  const sections: [string, string[]][] = [
    ['Checks', checks.slice(0, 12).map((run) => `- ${code(run.command)} ${run.outcome}`)],
    ['Delegation', Object.entries(preferences).map(([pattern, action]) => `- ${pattern}: ${action}`)],
  ];
  return sections
    .flatMap(([title, lines]) => (lines.length > 0 ? [`## ${title}\n\n${lines.join('\n')}`] : []))
    .join('\n\n');
}
