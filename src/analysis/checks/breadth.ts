/** Which commands run several packages or environments, each with a summary of its own. */
import { hasFlag } from './words.js';

function selectsSeveral(args: readonly string[], flags: readonly string[]): boolean {
  const selectors = args.flatMap((arg, at) => {
    const [flag = '', attached] = arg.split('=');
    return flags.includes(flag) ? (attached ?? args[at + 1] ?? '') : [];
  });
  return (
    selectors.length > 1 || selectors.some((selector) => /[*![{]|\.\.\.|^(?:\.\/)?(?:packages|apps)\/?$/.test(selector))
  );
}

/** True if one package's passing summary may follow another's failure. Go is left out: it closes with `FAIL` if any failed. */
export function runsSeveral(program: string, args: readonly string[]): boolean {
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const has = (...flags: string[]): boolean => hasFlag(own, ...flags);
  switch (program) {
    case 'npm':
      return has('--workspaces', '-ws', '--ws') || selectsSeveral(own, ['-w', '--workspace']);
    case 'pnpm':
    case 'bun':
      return has('-r', '--recursive', '--workspaces') || selectsSeveral(own, ['--filter', '-F']);
    case 'yarn':
      return has('workspaces');
    case 'cargo':
      return has('--workspace', '--all', '--no-fail-fast') || selectsSeveral(own, ['-p', '--package']);
    case 'make':
    case 'gmake':
      return has('-k', '--keep-going');
    case 'dotnet':
      return own[0] === 'test' && !own.some((arg) => /\.(?:[cf]s|vb)proj$|\.dll$/.test(arg));
    default:
      return /^(?:turbo|nx|lerna|tox|nox|pre-commit|mvnw?|gradlew?)$/.test(program);
  }
}
