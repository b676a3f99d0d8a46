import type { Arg, Call, Effect } from '../model.js';
import { among, isLong, type Options, parseOptions } from './options.js';
import { targets, transfer, writing } from './writers.js';

const READING = `status log diff show blame annotate grep ls-files ls-tree cat-file rev-parse rev-list describe shortlog \
merge-base name-rev show-ref show-branch for-each-ref diff-tree diff-index diff-files range-diff check-ignore \
check-attr count-objects cherry whatchanged`;
const LISTING = 'l list contains no-contains merged no-merged points-at show-current';

export function git({ program, args }: Call): Effect | undefined {
  if (program !== 'git') return undefined;
  const global = parseOptions(args, { valued: 'C c git-dir work-tree namespace', ordered: true });
  const [verb, ...rest] = global.operands;
  return { ...subcommand(verb?.value ?? '', rest), chdir: global.values('C work-tree') };
}

function subcommand(verb: string, args: Arg[]): Effect {
  if (among(READING, verb)) return inspect(verb, args);
  const options = parseOptions(args, { valued: 'm s b B message source orphan pathspec-from-file' });
  if (options.has('h help')) return { kind: 'other' };
  if (lists(verb, options)) return { kind: 'lookup' };
  const { operands, separator } = options;
  switch (verb) {
    case 'mv':
      return options.has('n dry-run') ? { kind: 'other' } : transfer('mv', options);
    case 'rm':
      if (options.has('n dry-run cached')) return { kind: 'other' };
      return writing(targets(pathspecs(operands), 'remove', options.has('r')));
    case 'restore': {
      if (options.has('S staged') && !options.has('W worktree')) return { kind: 'other' };
      const source = options.values('s source').at(-1)?.value;
      return restoring(operands, source ?? (options.has('S staged') ? 'HEAD' : ''));
    }
    case 'checkout': {
      if (options.has('b B orphan t track detach')) return { kind: 'other' };
      // Without `--`, the first operand may be a branch, unless no branch could have its name.
      const start = separator ?? (options.has('ours theirs') || /^\.|^\//.test(operands[0]?.value ?? '') ? 0 : 1);
      return restoring(operands.slice(start), start > 0 ? (operands[0]?.value ?? '') : '');
    }
    case 'apply': {
      const dry = options.has('check stat numstat summary cached') && !options.has('apply');
      return { kind: dry ? 'other' : 'write', consumes: true };
    }
    default: {
      const messages = parseOptions(args, { valued: 'm message' }).values('m message');
      const stashed = verb === 'stash' && operands[0]?.value === 'save' ? operands : [];
      return { kind: 'other', hides: [...messages, ...stashed].filter(isLong), consumes: true };
    }
  }
}

function restoring(paths: Arg[], restoredFrom: string): Effect {
  return writing(targets(pathspecs(paths), 'replace', true).map((target) => ({ ...target, restoredFrom })));
}

function inspect(verb: string, args: Arg[]): Effect {
  const valued = verb === 'grep' ? 'e f A B C m' : 'n L S G output';
  const { operands, separator, has, values } = parseOptions(args, { valued });
  const paths = operands.slice(separator ?? operands.length);
  const saves = targets(values('output'), 'replace');
  if (verb === 'blame') return { kind: 'lookup', reads: operands.slice(-1) };
  if (separator !== undefined) return { kind: 'lookup', searches: pathspecs(paths), saves };
  if (verb === 'grep') return { kind: 'lookup', searches: pathspecs(operands.slice(has('e f') ? 0 : 1)) };
  return { kind: 'lookup', searches: verb === 'ls-files' ? pathspecs(operands) : [], saves };
}

/** Subcommands that list in one form and change things in another. */
function lists(verb: string, { operands, has }: Options): boolean {
  const action = operands[0]?.value;
  switch (verb) {
    case 'branch':
    case 'tag':
      return !has('d D m M u delete move set-upstream-to unset-upstream') && (action === undefined || has(LISTING));
    case 'remote':
      return action === undefined || among('show get-url', action);
    case 'reflog':
      return !among('expire delete drop', action ?? '');
    case 'stash':
    case 'worktree':
    case 'submodule':
    case 'notes':
      return among('list show status', action ?? '');
    case 'config':
      if (has('l list get get-all get-regexp') || among('get list', action ?? '')) return true;
      return operands.length === 1 && action !== 'edit' && !has('unset unset-all remove-section');
    default:
      return false;
  }
}

/** Git expands wildcards itself, even quoted ones. Magic such as `:/` and `:!` is left unknown. */
function pathspecs(args: Arg[]): Arg[] {
  return args.map((arg) =>
    arg.value.startsWith(':') ? { ...arg, literal: undefined } : { ...arg, glob: arg.glob || arg.value.includes('*') },
  );
}
