/** One spelling for the many ways in which people type the same words. */

/** Stands for any file that instructs agents. */
export const NOTES_FILE = 'notesfile';

const NOTES_FILES = ['agents.md', 'agent.md', 'claude.md', 'gemini.md', 'memory.md', 'lessons.md'];
const NOTES_NAMES = new Set(
  [...NOTES_FILES, 'copilot-instructions.md', 'cursorrules', 'clinerules'].map((name) => name.replace(/\W/g, '')),
);

const SPELLINGS: Readonly<Record<string, string>> = {
  always: 'alway allways alwasy alwyas alwys alawys aways alwais',
  never: 'nevr nver neevr nerver',
  remember: 'remeber rember remmeber remembr rememeber remmember remebmer memorize memorise',
  future: 'futur futue furture futrue',
  forward: 'forwards foward forwad forword fwd',
  prefer: 'perfer preffer prefere',
  please: 'pls plz plese pleae kindly',
  whenever: 'whenver whenevr everytime anytime',
  you: 'u',
  your: 'ur',
  dont: 'donot dnt',
  repo: 'repository codebase project monorepo',
};
const STANDARD = new Map(
  Object.entries(SPELLINGS).flatMap(([word, others]) => others.split(' ').map((other) => [other, word] as const)),
);

const isNotesFile = (name: string): boolean => NOTES_NAMES.has(name.replace(/^.*\/|\.local|\W/g, ''));

/**
 * Lower-case words with one space between them and no apostrophes. Code and quotations become the word `code`, and
 * any mark that parts clauses a comma of its own.
 */
export function plainWords(sentence: string): string {
  return sentence
    .toLowerCase()
    .replace(
      /`([^`]*)`|["“]([^"“”]*)(?:["”]|$)|(?<=^| )'([^']{1,200})'(?!\w)/g,
      (_, ...held: (string | undefined)[]) =>
        isNotesFile(held[0] ?? held[1] ?? held[2] ?? '') ? ` ${NOTES_FILE} ` : ' code ',
    )
    .replace(/^(?:@\S+ |\[(?:image|pasted)[^\]]*\] ?)+(?=always|never|we )/, '')
    .replace(/['’*]/g, '')
    .replace(/[,;()—–…]|:(?= |$)| -+ |\.{2,}/g, ' , ')
    .replace(/ md\b/g, '.md')
    .split(/[ !?]+/)
    .map((word) => word.replace(/\.$/, ''))
    .filter((word) => /[\w,\u00c0-\u1fff\u3040-\ud7af]/.test(word))
    .map((word) => STANDARD.get(word) ?? (/md$|rules$/.test(word) && isNotesFile(word) ? NOTES_FILE : word))
    .join(' ')
    .replace(/\bdo not\b/g, 'dont')
    .replace(/\b(?:every|each|any) (?:single )?time\b/g, 'whenever')
    .replace(
      /\b(?:from|form) (?:k?now|here|this point|today) (?:on(?:wards?| out)?|forward)\b|\bfrom now\b(?! (?:to|until))/g,
      'henceforth',
    );
}
