import { isAbsolute, relative } from 'node:path';
import { gitStep } from '../../analysis/shell/git-step.js';
import { among, type Options, parseOptions } from '../../analysis/shell/programs/options.js';
import { literal } from '../../analysis/shell/scope.js';
import type { SimpleCommand } from '../../analysis/shell/types.js';
import type { Files, Place, Target } from '../../engine/workspace/workspace.js';
import type { Staging } from '../../platform/git-staging.js';
import { toPosix } from '../../platform/project.js';
import { targetsOf } from '../checks/changers.js';
import { placeOf } from './branch.js';
import { IndexModel } from './index-model.js';
import type { Occasion } from './occasion.js';
import { type Selection, selectionOf } from './pathspec.js';

const COMMIT_VALUED = `m F C c t message file reuse-message reedit-message template author date cleanup fixup squash \
trailer pathspec-from-file`;
const EVERYTHING: Selection = () => true;
const NOTHING: Selection = () => false;

/** A git command, with its options read. */
interface GitCall extends Pick<Options, 'has' | 'values' | 'separator'> {
  command: SimpleCommand;
  operands: string[];
  place: Place;
}

const isUnknown = (word: string): boolean => /\$[({A-Z_@*]|^\$\w+$|`|^\{\}$/.test(word);

/** Plays a line's commands on a model of one repository's index. What cannot be known stages nothing. */
export class Rehearsal {
  private readonly index: IndexModel;

  constructor(
    private readonly occasion: Occasion,
    private readonly files: Files,
    private readonly staging: Staging,
  ) {
    this.index = new IndexModel(staging);
  }

  /** Gives the paths, from the repository's top, that the command commits. */
  play(command: SimpleCommand): string[] {
    const git = gitStep(command);
    if (!git || command.effect !== 'write') this.write(command);
    if (!git || command.effect === 'lookup') return [];
    const place = placeOf(this.occasion, command);
    if (this.files.staging(place)?.top !== this.staging.top) return [];
    const grammar =
      git.verb === 'commit'
        ? { valued: COMMIT_VALUED, attached: 'u S' }
        : { valued: 'm s b B message source pathspec-from-file' };
    const options = parseOptions(git.rest.map(literal), grammar);
    const call = { ...options, operands: options.operands.map(({ value }) => value), command, place };
    if (call.has('h help dry-run')) return [];
    if (git.verb === 'commit') return this.commit(call);
    if (!call.has('n p patch i interactive')) this.prepare(git.verb, call);
    return [];
  }

  private prepare(verb: string, call: GitCall): void {
    const { index } = this;
    const { has, operands, separator } = call;
    switch (verb) {
      case 'add':
      case 'stage':
        this.add(call);
        break;
      case 'rm':
        if (operands.length > 0) index.remove(this.named(call), has('cached'));
        break;
      case 'mv': {
        const moved = new Set(this.write(call.command));
        index.add((path) => moved.has(path), 'all');
        break;
      }
      case 'reset':
        this.reset(call);
        break;
      case 'restore':
        if (!has('S staged')) index.discard(this.spared(call), 'index');
        else if (has('W worktree')) index.discard(this.spared(call), 'commit');
        else index.unstage(this.spared(call));
        break;
      case 'checkout': {
        const hasSource = separator === undefined ? operands.length > 1 && operands[0] === 'HEAD' : separator > 0;
        const paths = operands.slice(hasSource ? 1 : 0);
        if (paths.length > 0) index.discard(this.spared(call, paths), hasSource ? 'commit' : 'index');
        break;
      }
      case 'stash':
        this.stash(call);
        break;
    }
  }

  private add(call: GitCall): void {
    const { has, operands, place } = call;
    if (operands.length === 0 && !has('A all u update')) return;
    if (has('f force')) {
      // Git's status leaves ignored files out.
      const found = operands.flatMap((path) => this.onDisk(path, place, true));
      for (const path of found) if (!this.index.isTracked(path)) this.index.write(path, true);
    }
    this.index.add(this.named(call), has('u update') ? 'tracked' : has('N intent-to-add') ? 'intent' : 'all');
  }

  private reset(call: GitCall): void {
    const { has, operands, separator, place } = call;
    const [first = ''] = operands;
    const isCommit = (): boolean =>
      /^(HEAD|@)/.test(first) || (this.onDisk(first, place).length === 0 && !!this.staging.against(first));
    const hasCommit = separator === undefined ? first !== '' && isCommit() : separator > 0;
    const paths = operands.slice(hasCommit ? 1 : 0);
    if (has('hard')) this.index.discard(EVERYTHING, 'commit');
    else if (hasCommit && paths.length === 0) this.index.moveTo(first);
    if (!has('soft')) this.index.unstage(this.spared(call, paths));
  }

  private stash(call: GitCall): void {
    const [action = 'push', ...paths] = call.separator === 0 ? ['push', ...call.operands] : call.operands;
    if (among('pop apply', action)) this.index.unstash();
    if (!among('push save', action)) return;
    const selection = this.spared(call, action === 'push' ? paths : []);
    if (call.has('k keep-index')) this.index.discard(selection, 'index');
    else this.index.stash(selection, call.has('u include-untracked a all'));
  }

  private commit(call: GitCall): string[] {
    const { has, values, operands } = call;
    const rewords = values('fixup').some(({ value }) => value.startsWith('reword:'));
    if (has('short porcelain long z null') || rewords) return [];
    const named = operands.length > 0 ? this.named(call) : NOTHING;
    this.index.add(has('a all') ? EVERYTHING : named, 'tracked');
    const isOnly = !has('i include') && (operands.length > 0 || has('o only pathspec-from-file'));
    return this.index.commit(isOnly ? named : EVERYTHING, has('amend'));
  }

  /** Notes the files of this repository that a command writes and that git does not ignore, and gives their paths. */
  private write(command: SimpleCommand): string[] {
    // A formatter leaves most of its files as they are.
    const writes = command.writes.filter(({ formatter }) => !formatter);
    const targets = targetsOf({ ...command, writes }, placeOf(this.occasion, undefined), this.occasion.workspace);
    return this.files.governed(targets).flatMap(({ absolute, mode }: Target) => {
      const path = this.fromTop(absolute);
      const isOutside = path.startsWith('../') || isAbsolute(path);
      if (isOutside || (command.program === 'touch' && this.index.isTracked(path))) return [];
      this.index.write(path, mode !== 'remove');
      return path;
    });
  }

  /** The paths that the pathspecs name, and with none, all. */
  private named({ command, place, operands }: GitCall, pathspecs: readonly string[] = operands): Selection {
    // The shell expands an unquoted pattern within one folder, and hands git only one that matches nothing.
    const expanded = pathspecs.flatMap((pathspec) => {
      const found = command.globs.includes(pathspec) ? this.onDisk(pathspec, place) : [];
      return found.length > 0 ? found.map((path) => `:(top,literal)${path}`) : pathspec;
    });
    return selectionOf(expanded, (path) => {
      const [name] = this.occasion.workspace.targetsOf({ path, mode: 'remove' }, place.absolute);
      return this.fromTop(name?.absolute ?? path);
    });
  }

  /** The same for a command that takes changes out, where an unknown word may stand for any path. */
  private spared(call: GitCall, pathspecs: readonly string[] = call.operands): Selection {
    return pathspecs.some(isUnknown) ? EVERYTHING : this.named(call, pathspecs);
  }

  /** The paths that exist for a name or a pattern. With `recursive`, a folder gives its files. */
  private onDisk(path: string, from: Place, recursive?: true): string[] {
    const found = this.occasion.workspace.targetsOf({ path, mode: 'remove', glob: true, recursive }, from.absolute);
    return found.filter((place) => this.files.exists(place)).map(({ absolute }) => this.fromTop(absolute));
  }

  private fromTop(absolute: string): string {
    return toPosix(relative(this.staging.top, absolute));
  }
}
