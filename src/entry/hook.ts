/** What `init` wires: `node hook.cjs HOST`. Answers the payload on standard input, and never fails on one. */
import { ADAPTERS, adapterFor } from '../hosts/adapters.js';
import { MAX_PAYLOAD_BYTES, runHook } from '../hosts/run-hook.js';
import { readStdin, writeStdout } from '../platform/stdio.js';
import { decode } from '../platform/text.js';

const adapter = adapterFor(process.argv[2]?.toLowerCase());
if (adapter) {
  try {
    const bytes = readStdin(MAX_PAYLOAD_BYTES);
    writeStdout(runHook(adapter, bytes && decode(bytes), process.env, process.cwd()));
  } catch {
    // Not even the project could be found, so there is no log to write to. Some hosts deny a call whose hook fails.
  }
} else {
  process.stderr.write(`orch: unknown host; choose from ${ADAPTERS.map(({ dialect }) => dialect.name).join(', ')}\n`);
  process.exitCode = 2;
}
