/** The processes that a session lives and dies with. */
import type { Signal } from '../../engine/signal.js';
import {
  isRunning,
  isSameProcess,
  mayBeRunning,
  type ProcessMark,
  processOf,
  thisProcess,
} from '../../platform/processes.js';

/** Programs that stand between a host and its hook, and end with the hook. npm goes by its whole command line. */
const GO_BETWEENS =
  /^-?((a|ba|da|k|mk|z|c|tc|fi)?sh|busybox|nu|pwsh|env|timeout|time|nice|sudo|npx|npm( .*)?|pnpm|bunx|volta.*|mise|orch)$/;
const MOST_GO_BETWEENS = 8;

export interface Owner {
  /** The host's process. Absent where the system does not say. */
  host?: ProcessMark;
  /** The process that answers its hooks, if one stays. */
  server?: ProcessMark;
  /** The shells that its first hook came through, until the second shows whether one of them stays. */
  shells?: ProcessMark[];
}

/** The nearest ancestor that is no shell, or a shell that ran the hook before too, as a script that drives hooks does. */
function findHost(earlier: readonly ProcessMark[] | undefined): Owner {
  const shells: ProcessMark[] = [];
  for (let one = processOf(process.ppid); one && shells.length < MOST_GO_BETWEENS; one = processOf(one.parent)) {
    const { mark, program } = one;
    if (!GO_BETWEENS.test(program) || earlier?.some((shell) => isSameProcess(shell, mark)))
      return { host: mark, shells: earlier || shells.length === 0 ? undefined : shells };
    shells.push(mark);
  }
  return {};
}

/** The owner as this signal shows it. Gives `known` itself while that holds, which costs a system call or two. */
export function ownerAt(signal: Signal, known: Owner | undefined): Owner {
  if (!signal.route) return known && !known.host && !known.server ? known : {};
  // A session can be resumed in a second process while the first still runs.
  const held = signal.kind === 'session-start' && signal.source !== 'compact' ? undefined : known;
  const hasHost = held !== undefined && !held.shells && (!held.host || mayBeRunning(held.host));
  const serving = signal.route === 'server' ? thisProcess() : undefined;
  const server = held?.server && mayBeRunning(held.server) ? held.server : serving;
  if (hasHost) return server === held.server ? held : { host: held.host, server };
  return { ...findHost(held?.shells), server };
}

/** Undefined when no process can tell. */
export function isAlive({ host, server }: Owner): boolean | undefined {
  if (server && isRunning(server) === false) return false;
  return host && isRunning(host);
}
