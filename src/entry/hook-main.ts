/** Answers the hook payload on standard input, and never fails on one. */
import { HOSTS, hostNamed, nameOf } from '../hosts/index.js';
import { MAX_PAYLOAD_BYTES, runHook } from '../hosts/run-hook.js';
import { readStdin, writeStdout } from '../platform/stdio.js';
import { decode } from '../platform/text.js';

const adapter = hostNamed(process.argv[2]?.toLowerCase())?.hooks;
if (adapter) {
  try {
    const bytes = readStdin(MAX_PAYLOAD_BYTES);
    writeStdout(runHook(adapter, bytes && decode(bytes), process.env, process.cwd()));
  } catch {
    // Not even the project could be found, so there is no log to write to. Some hosts deny a call whose hook fails.
  }
} else {
  process.stderr.write(
    `orch: unknown host; choose from ${HOSTS.filter(({ hooks }) => hooks)
      .map(nameOf)
      .join(', ')}\n`,
  );
  process.exitCode = 2;
}
