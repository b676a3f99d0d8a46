const LEAVE = new Set(['\u0003', '\u0004', '\u001b', 'q', 'Q']);

/** Shows `prompt`, and waits for a key that `read` makes an answer of. Undefined when the person leaves instead. */
export function askForKey<T extends string>(
  prompt: string,
  read: (key: string) => T | undefined,
): Promise<T | undefined> {
  const { stdin, stdout } = process;
  return new Promise((resolve) => {
    const onKeys = (keys: string): void => {
      // An arrow key arrives as an escape and a letter, which is no answer.
      const key = keys.length > 1 && keys.startsWith('\u001b') ? '' : keys.charAt(0);
      const answer = read(key);
      if (!answer && !LEAVE.has(key)) return;
      stdin.off('data', onKeys).setRawMode(false).pause();
      resolve(answer);
    };
    stdin.setRawMode(true).setEncoding('utf8').on('data', onKeys).resume();
    stdout.write(prompt);
  });
}
