/** What a session was about: the files that filled its context, and all that it can be found by. */
import type { SessionEvent, ToolCompleted, ToolRequested } from '../../events/types.js';
import { changesFiles } from '../../events/values.js';
import { findIntent, type Intents } from '../../features/intents/intent.js';
import { changedMost, type Title, titleOf } from '../../features/recording/title.js';
import { stringsOf } from '../../platform/json.js';
import { unique } from '../../platform/lists.js';
import { compareText } from '../../platform/text.js';

/** For each kind of term in one session, and for the names of its files. */
export const MOST_CHARS = 60_000;
/** The most unfinished calls of one session that are remembered. */
const MOST_RUNNING = 256;

/** The most telling first. */
export const TERM_KINDS = [
  'changed',
  'commit',
  'intent',
  'branch',
  'failing test',
  'read',
  'refused',
  'rule',
  'command',
  'searched',
] as const;
export type TermKind = (typeof TERM_KINDS)[number];

/** Characters that a file put into the main agent's context. Files that one call took together share a row. */
export interface Fill {
  files: string[];
  /** The results of reading it. */
  readChars: number;
  /** The arguments of editing it. */
  writtenChars: number;
}

export interface Contents {
  title: string;
  branch?: string;
  /** The id and today's name. */
  intentTitle?: string;
  /** The most changed first. */
  changed: string[];
  /** The subjects of the last few, the latest first. */
  commits: string[];
  /** The largest first. */
  fills: Fill[];
  /** The rest of the main agent's context, by tool, the largest first. */
  unfiled: { tool: string; chars: number }[];
  terms: Partial<Record<TermKind, string[]>>;
  /** Some terms or files did not fit. */
  termsLeftOut: boolean;
}

export class ContentsCounter {
  private readonly unfiled = new Map<string, number>();
  private isFull = false;
  private readonly used = new Map<string, number>();
  private readonly running = new Map<string, ToolRequested>();
  private readonly fills = new Map<string, Fill>();
  private readonly terms = new Map<TermKind, Set<string>>();

  constructor(private readonly title: Title) {}

  add(event: SessionEvent): void {
    if ('intent' in event) this.note('intent', stringsOf(event.intent));
    if (event.type === 'tool.requested') this.request(event);
    else if (event.type === 'tool.completed') this.complete(event);
    else if (event.type === 'branch.entered') this.note('branch', stringsOf(event.branch));
    else if (event.type === 'commit.made') this.note('commit', event.subjects);
    else if (event.type === 'check.itemised') this.note('failing test', event.failing);
    else if (event.type === 'tool.refused' && event.action === 'deny') this.note('refused', event.files);
    else if (event.type === 'scope.exceeded' && event.source === 'call') this.note('changed', event.files);
    else if (event.type === 'rule.fired') this.note('rule', [event.rule]);
  }

  result(intents: Intents): Contents {
    const { title } = this;
    const commits = title.commits.map(({ subject }) => subject).reverse();
    // A filter may have hidden the events behind the title. A subject that it cuts short is a term already.
    this.note('branch', stringsOf(title.branch));
    this.note('intent', stringsOf(title.intent));
    this.note('changed', changedMost(title));
    this.note(
      'commit',
      commits.filter((subject) => !subject.endsWith('…')),
    );
    const named = (id: string): string => unique(stringsOf(id, findIntent(intents, id)?.name)).join(' ');
    const worded = (kind: TermKind, term: string): string => (kind === 'intent' ? named(term) : term);
    const size = ({ readChars, writtenChars }: Fill): number => readChars + writtenChars;
    return {
      title: titleOf(title, intents.all),
      branch: title.branch,
      intentTitle: title.intent && named(title.intent),
      changed: changedMost(title),
      commits,
      fills: [...this.fills.values()].sort((a, b) => size(b) - size(a) || compareText(`${a.files}`, `${b.files}`)),
      unfiled: Array.from(this.unfiled, ([tool, chars]) => ({ tool, chars })).sort((a, b) => b.chars - a.chars),
      terms: Object.fromEntries(
        Array.from(this.terms, ([kind, terms]) => [kind, Array.from(terms, (term) => worded(kind, term))]),
      ),
      termsLeftOut: this.isFull,
    };
  }

  private request(call: ToolRequested): void {
    const { agent, tool, kind, command, query, files, inputChars } = call;
    if (this.running.size >= MOST_RUNNING) this.running.clear();
    this.running.set(call.callId, call);
    this.note('command', stringsOf(command));
    if (!changesFiles(kind)) this.note(query ? 'searched' : 'read', files);
    if (!command) this.note('searched', stringsOf(query));
    if (!agent) this.fill(tool, changesFiles(kind) ? files : undefined, 'writtenChars', inputChars);
  }

  private complete({ agent, tool, callId, status, resultChars, changes, checks = [] }: ToolCompleted): void {
    const call = this.running.get(callId);
    this.running.delete(callId);
    const aimedAt = status === 'ok' && changesFiles(call?.kind) ? call?.files : undefined;
    this.note('changed', changes?.map(({ path }) => path) ?? aimedAt);
    for (const { failing } of checks) this.note('failing test', failing);
    if (!agent)
      this.fill(tool, call?.kind === 'lookup' && !call.query ? call.files : undefined, 'readChars', resultChars);
  }

  private fill(tool: string, files: string[] | undefined, how: 'readChars' | 'writtenChars', chars: number): void {
    const key = files?.join('\n');
    if (files && key && (this.fills.has(key) || this.fits('fills', key))) {
      const row = this.fills.get(key) ?? { files, readChars: 0, writtenChars: 0 };
      row[how] += chars;
      this.fills.set(key, row);
    } else if (this.unfiled.has(tool) || this.fits('tools', tool)) {
      this.unfiled.set(tool, (this.unfiled.get(tool) ?? 0) + chars);
    }
  }

  private note(kind: TermKind, terms: readonly string[] = []): void {
    for (const term of terms) {
      const held = this.terms.get(kind) ?? new Set();
      if (!held.has(term) && this.fits(kind, term)) this.terms.set(kind, held.add(term));
    }
  }

  private fits(list: string, { length }: string): boolean {
    const used = (this.used.get(list) ?? 0) + length;
    if (used > MOST_CHARS) this.isFull = true;
    else this.used.set(list, used);
    return used <= MOST_CHARS;
  }
}
