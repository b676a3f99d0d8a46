/** Where the text comes from that a command line leaves in a file. All paths here are absolute. */
import { basename, dirname, sep } from 'node:path';
import { gitStep } from '../../analysis/shell/git-step.js';
import type { ShellAnalysis, ShellWrite, SimpleCommand } from '../../analysis/shell/types.js';
import { hasGlob } from '../../platform/glob.js';
import { unique } from '../../platform/lists.js';
import { resolveTyped } from '../../platform/typed-path.js';

export interface TextOrigin {
  /** Some of it may be the agent's own. */
  typed: boolean;
  /** Some may come from git, a patch file or the network, where no hook saw it. */
  fetched: boolean;
  formatted: boolean;
  /** Other files whose text it may hold. */
  from: string[];
}

const MOVERS = /^(mv|cp|ln|install)$/;
const PRINTERS = /^(cat|head|tail|tac|sort|uniq|tee|sponge|dd)$/;
const CHANGES_TREE = /^(checkout|switch|pull|merge|rebase|stash|cherry-pick|revert|apply|am)$/;
/** Commands that are followed back for one file, which bounds a long line of moves. */
const MAX_STEPS = 200;

const isBelow = (path: string, folder: string): boolean => path === folder || path.startsWith(folder + sep);

function fetches(command: SimpleCommand): boolean {
  return /^(curl|wget|gh)$/.test(command.program) || /^(show|cat-file|diff)$/.test(gitStep(command)?.verb ?? '');
}

/** It may bring other text into any file. */
function changesTree(command: SimpleCommand): boolean {
  const { verb = '', rest = [] } = gitStep(command) ?? {};
  if (command.effect === 'lookup' || command.writes.length > 0) return false;
  return verb === 'reset' ? rest.includes('--hard') : CHANGES_TREE.test(verb) && !/^-[bBcC]$/.test(rest.at(-2) ?? '');
}

class Tracer {
  readonly origin: TextOrigin = { typed: false, fetched: false, formatted: false, from: [] };
  private steps = 0;

  constructor(
    private readonly analysis: ShellAnalysis,
    private readonly start: string,
  ) {}

  /** Goes back through the commands before `end`, until one replaced the file or its old text is reached. */
  trace(path: string, end: number): void {
    for (let at = end - 1; at >= 0; at--) {
      const command = this.analysis.commands[at] as SimpleCommand;
      this.origin.fetched ||= changesTree(command);
      const write = command.writes.findLast((one) => one.mode !== 'remove' && this.reaches(one, path));
      if (!write) continue;
      if (++this.steps > MAX_STEPS) return;
      for (const source of this.sourcesOf(command, write, path)) this.trace(source, at);
      // A folder that is copied over another leaves some of its files.
      if (write.mode === 'replace' && this.place(write.path) === path) return;
    }
    this.origin.from.push(path);
  }

  private place(path: string): string {
    return resolveTyped([this.start, path]);
  }

  private reaches(write: ShellWrite, path: string): boolean {
    let named = this.place(write.path);
    while (write.glob && hasGlob(named) && dirname(named) !== named) named = dirname(named);
    return isBelow(path, named);
  }

  /** Notes what the command itself brings to the file, and gives the files that it takes text from. */
  private sourcesOf(command: SimpleCommand, write: ShellWrite, path: string): string[] {
    if (write.formatter) this.origin.formatted = true;
    else if (write.restoredFrom !== undefined) this.origin.fetched = true;
    else if (MOVERS.test(gitStep(command)?.verb ?? command.program)) return this.moved(command, write, path);
    else return this.printed(command, write);
    return [];
  }

  /** Only the disk knew whether the destination was a folder, so both readings are given. */
  private moved(command: SimpleCommand, write: ShellWrite, path: string): string[] {
    const rest = path.slice(this.place(write.path).length);
    const given = [
      ...command.writes.filter(({ mode }) => mode === 'remove').map((one) => one.path),
      ...this.analysis.inputs,
    ];
    const namesakes = given.filter((one) => basename(one) === basename(write.path));
    return (write.sources ?? (namesakes.length > 0 ? namesakes : given)).flatMap((typed) => {
      const source = this.place(typed);
      const inside = dirname(source) + rest;
      if (rest && hasGlob(typed)) return inside;
      return rest && isBelow(inside, source) ? [source + rest, inside] : source + rest;
    });
  }

  private printed(command: SimpleCommand, write: ShellWrite): string[] {
    const { commands, reads, inputs, searches } = this.analysis;
    const isFeeding = (other: SimpleCommand): boolean =>
      other === command || other.pipedTo.includes(command.program) || (other.silenced && other.writes.length === 0);
    const feeders = commands.filter(isFeeding);
    const named = feeders.flatMap(({ args }) => args.map((argument) => basename(argument)));
    const taken = [...reads, ...searches].filter((one) => named.includes(basename(one)));
    const sources = !write.text && (command.silenced || feeders.length > 1) ? [...taken, ...inputs] : taken;
    const isPatchFile = command.program === 'patch' && [...inputs, ...named].some((one) => /\.(patch|diff)$/.test(one));
    const isFetched = isPatchFile || feeders.some(fetches);
    const onlyPasses = feeders.every((one) => fetches(one) || PRINTERS.test(one.program));
    this.origin.fetched ||= isFetched;
    this.origin.typed ||= write.text !== undefined || !onlyPasses || (!isFetched && sources.length === 0);
    return sources.map((source) => this.place(source));
  }
}

/** `start` is the folder that the line starts in. */
export function originOfText(analysis: ShellAnalysis, start: string, path: string): TextOrigin {
  const tracer = new Tracer(analysis, start);
  tracer.trace(path, analysis.commands.length);
  const { origin } = tracer;
  const from = unique(origin.from).filter((one) => one !== path);
  // Where the line does not name the file, as behind a link, nothing speaks against the agent.
  const isUnknown = from.length === 0 && !origin.fetched && !origin.formatted;
  return { ...origin, from, typed: origin.typed || isUnknown };
}
