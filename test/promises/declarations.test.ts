import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { Repo, scratch } from '../support/repo.js';
import { Declarations } from './compare-types.js';
import { expectReleased, fixture, inPackage } from './support.js';

const ENTRIES = ['index', 'roo'];
const releaseOne = (entry: string) => fixture(`release-1/declarations/${entry}.d.ts`);
const current = (entry: string) => inPackage(`dist/${entry}.d.ts`);

describe('the library', () => {
  const declarations = new Declarations([...ENTRIES.map(releaseOne), ...ENTRIES.map(current)]);

  it.each(ENTRIES)('declares in %s.d.ts all that release 1 took and gave', (entry) => {
    expect(declarations.breaks(releaseOne(entry), current(entry))).toEqual([]);
  });

  it('keeps every released export, as a type and at run time', async () => {
    const facts: string[] = [];
    for (const entry of ENTRIES) {
      const values = Object.entries(await import(inPackage(`dist/${entry}.js`)));
      facts.push(...[...declarations.exportsOf(current(entry)).keys()].map((name) => `${entry}.d.ts ${name}`));
      facts.push(...values.map(([name, value]) => `${entry}.js ${name}: ${typeof value}`));
    }
    expectReleased('exports', facts);
  });
});

describe('the comparison of declarations', () => {
  /** What breaks after each of `edits` to release 1's declarations. */
  function breaksAfter(edits: [entry: string, from: string, to: string, ...rest: string[]][]) {
    const folder = new Repo(scratch());
    const files = edits.map(([entry, from, to], at) => {
      const text = readFileSync(releaseOne(entry), 'utf8');
      expect(text).toContain(from);
      folder.write(`${at}.d.ts`, text.replaceAll(from, to));
      return folder.path(`${at}.d.ts`);
    });
    const declarations = new Declarations([...ENTRIES.map(releaseOne), ...files]);
    return edits.map(([entry], at) => declarations.breaks(releaseOne(entry), files[at]));
  }

  it('finds each kind of change that would break a program', () => {
    // biome-ignore format: one case a line
    const edits: [string, string, string, string][] = [
      ['index', 'type Replayed, ', '', 'Replayed is not exported'],
      ['index', 'denied?: string;', '', 'Reply.denied is gone'],
      ['index', 'notices: string[]', 'notices?: string[]', 'Reply.notices may now be undefined'],
      ['index', 'notices: string[]', 'notices: readonly string[]', 'Reply.notices is no longer Array'],
      ['index', 'digest: string', 'digest: string | null', 'Replayed.digest may now be null'],
      ['index', 'subagentTool?: string;', '', 'Options.subagentTool is gone'],
      ['index', 'cwd?: string', 'cwd: string', 'Call.cwd has lost undefined'],
      ['index', 'cwd?: string', 'cwd?: string; user: string', 'Call.user is new and required'],
      ['index', "edge: 'start' | 'end'", "edge: 'start'", 'Orch.turn(edge) has lost "end"'],
      ['index', 'replay()', 'replay(until: string)', 'Orch.replay(until) is new and required'],
      ['index', 'deny?: string;', '', 'Middleware.pre().deny is gone'],
      ['index', ' | LessonRecalled', '', 'LedgerEvent(lesson.recalled) is gone'],
      ['index', 'marks?: string;', '', 'LedgerEvent(tool.completed).changes[].ranges[].marks is gone'],
      ['index', 'estimate: Estimate', 'estimate: Missing', 'Suggestion.estimate has lost its type'],
      ['roo', 'readonly rootTaskId?', 'readonly rootTaskId', 'RooTask.rootTaskId has lost undefined'],
      ['roo', 'Promise<string>', 'Promise<string[]>', 'systemPromptSection()[] has lost string'],
    ];
    expect(breaksAfter(edits)).toEqual(edits.map(([, , , found]) => expect.arrayContaining([found])));
  });

  it('lets through the changes that would break none', () => {
    const edits: [string, string, string][] = [
      ['index', 'CheckRun', 'Renamed'],
      ['index', 'SessionEvent | Decision', "SessionEvent | Decision | { v: 2; type: 'new'; id: Ulid }"],
      ['index', 'cwd?: string', 'cwd?: string; user?: string'],
      ['index', 'digest: string', 'digest: string; sessions: number'],
      ['index', "edge: 'start' | 'end'", "edge: 'start' | 'end' | 'pause'"],
      ['index', 'replay()', 'replay(until?: string)'],
    ];
    expect(breaksAfter(edits)).toEqual(edits.map(() => []));
  });
});
