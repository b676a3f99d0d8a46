import { ADAPTERS, adapterFor } from '../hosts/adapters.js';
import type { HookAdapter } from '../hosts/host.js';
import { MAX_PAYLOAD_BYTES, runHook } from '../hosts/run-hook.js';
import { readStdin, writeStdout } from '../support/stdio.js';
import { decode } from '../support/text.js';

/**
 * Answers the payload on standard input. It never fails on one, since some hosts then deny the call.
 * Gives the kind of call that it was, for the code cache, or undefined for an unknown host.
 */
export function main(): string | undefined {
  const adapter = adapterFor(process.argv[2]?.toLowerCase());
  if (!adapter) {
    process.stderr.write(`orch: unknown host; choose from ${ADAPTERS.map(({ dialect }) => dialect.name).join(', ')}\n`);
    process.exitCode = 2;
    return undefined;
  }
  let kind = 'none';
  const parse: HookAdapter['parse'] = (...given) => {
    const signal = adapter.parse(...given);
    if (signal) kind = 'call' in signal ? `${signal.kind}-${signal.call.action.kind}` : signal.kind;
    return signal;
  };
  try {
    const bytes = readStdin(MAX_PAYLOAD_BYTES);
    writeStdout(runHook({ ...adapter, parse }, bytes && decode(bytes), process.env, process.cwd()));
  } catch {
    // Not even the project could be found, so there is no log to write to.
  }
  return `${adapter.dialect.name}:${kind}`;
}
