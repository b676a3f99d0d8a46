/**
 * The program behind the shell tool. The client names it in that tool's `description`, having weighed its config, the
 * environment and what is installed. Failing that, it is what the client would try first.
 */
export function shellIn(description: string): string | undefined {
  const named = /(?:, Shell:|Commands run on \w+ using) ([\w-]+)/.exec(description)?.[1];
  return named ?? (process.env.SHELL || (process.platform === 'win32' ? 'powershell' : undefined));
}
