/** Programs that only provide an environment, or a container, for the command that they are given. */
import { among } from '../shell/programs/options.js';
import { skipOptions } from './words.js';

type Words = readonly string[];

/** By the words that start each, with its options that take a value. The command follows the options, or a `--`. */
const PREFIXES: Readonly<Record<string, string>> = {
  dotenv: '-e -v -p -f --file -q --quote --export -t',
  'dotenv run': '',
  'dotenv-cli': '-e -v -p',
  'dotenv-flow': '-n --node-env -p --path',
  'dotenvx run': '-f --env-file -e --env --convention',
  'env-cmd': '-f --file -e --environments -r --rc-file',
  'cross-env': '',
  'doppler run': '-p --project -c --config',
  'op run': '--env-file --account',
  'infisical run': '--env --path --projectId',
  'railway run': '-s --service -e --environment',
  'foreman run': '-e --env',
  'aws-vault exec': '',
  'chamber exec': '',
  'devbox run': '-c --config -e --env --env-file',
  'devenv shell': '',
  'flox activate': '-d --dir',
  'mise exec': '',
  'mise x': '',
  'asdf exec': '',
  'rbenv exec': '',
  'pyenv exec': '',
  'fnm exec': '--using',
  'volta run': '--node --npm --yarn --pnpm --env',
  'conda run': '-n --name -p --prefix --cwd',
  'mamba run': '-n --name -p --prefix --cwd',
  'micromamba run': '-n --name -p --prefix --cwd',
  'pipx run': '--spec --python',
  'rye run': '',
  'xvfb-run': '-s --server-args -n --server-num -e --error-file -f --auth-file -w --wait',
  xcrun: '--sdk -sdk --toolchain',
  'devcontainer exec': '--workspace-folder --config --container-id --id-label --remote-env',
  'composer exec': '',
  symfony: '',
  herd: '',
};

/** Of these, an operand stands before the `--`, such as a profile or a version. */
const NEEDS_SEPARATOR = 'aws-vault chamber flox mise dotenv dotenv-cli';

const CONTAINER_OPTIONS = `-f --file -p --publish --project-name --project-directory --profile --env-file -e --env -u --user \
-w --workdir -v --volume --volumes-from --name --network --net --platform --mount --entrypoint --index --context -c -H \
--host -h --hostname -l --label -m --memory --cpus --gpus --shm-size --add-host --cap-add --security-opt --tmpfs --pull \
--ipc --userns --ulimit --device --link --progress --ansi`;

function inShell(script: string | undefined): Words | undefined {
  return script === undefined ? undefined : ['sh', '-c', script];
}

/** The words after the first of the flags. `--flag=value` counts as two words. */
function after(args: Words, flags: string): Words | undefined {
  const at = args.findIndex((arg) => among(flags, arg.split('=')[0] ?? ''));
  if (at < 0) return undefined;
  const [, ...attached] = args[at]?.split('=') ?? [];
  return [...(attached.length > 0 ? [attached.join('=')] : []), ...args.slice(at + 1)];
}

function afterPrefix(program: string, args: Words): Words | undefined {
  const [verb = '', ...rest] = skipOptions(args, program === 'dotenv' ? ['-f', '--file', '-e', '-v'] : []);
  const hasVerb = Object.hasOwn(PREFIXES, `${program} ${verb}`);
  const key = hasVerb ? `${program} ${verb}` : program;
  if (!Object.hasOwn(PREFIXES, key)) return undefined;
  const own = hasVerb ? rest : args;
  const words = skipOptions(own, PREFIXES[key]?.split(' '));
  const separated = own.slice(0, own.length - words.length).includes('--');
  // `dotenv -c test -- jest` names an environment, while `dotenv npm test -- -u` passes the `--` on.
  const hasOperand = among(NEEDS_SEPARATOR, program) && (!program.startsWith('dotenv') || own.includes('-c'));
  const command = hasOperand && !separated ? (after(words, '--') ?? words) : words;
  const start = command.findIndex((word) => !/^\w+=/.test(word));
  const options = own.slice(0, own.length - words.length + 1);
  return inShell(after(options, '--command')?.[0]) ?? (start < 0 ? undefined : command.slice(start));
}

function container(args: Words): Words | undefined {
  const valued = CONTAINER_OPTIONS.split(' ');
  let words = skipOptions(args, valued);
  if (words[0] === 'compose' || words[0] === 'container') words = skipOptions(words.slice(1), valued);
  const [verb, ...rest] = words;
  if (verb !== 'exec' && verb !== 'run') return undefined;
  const [, ...command] = skipOptions(rest, valued);
  const options = rest.slice(0, rest.length - command.length);
  // A detached container exits 0 as soon as it has started.
  if (options.some((arg) => /^(?:-[itT]*d[itT]*|--detach)$/.test(arg))) return undefined;
  const entrypoint = after(options, '--entrypoint')?.[0];
  return entrypoint ? [entrypoint, ...command] : command;
}

/** Sail, DDEV and Lando run `php`, `composer`, `artisan` and the like in the project's container. */
function phpContainer(program: string, args: Words): Words | undefined {
  const [verb = '', ...rest] = args;
  if (verb === 'ssh') return inShell(after(rest, '-c --command')?.[0]);
  if (program === 'sail' && verb === 'test') return ['artisan', ...args];
  if (program === 'sail' && among('shell bash', verb)) return ['bash', ...rest];
  if (!among('exec . bin run', verb)) return args;
  const words = skipOptions(rest, ['-s', '--service', '-d', '--dir', '-u', '--user']);
  const command = program === 'lando' ? (after(words, '--') ?? []) : words;
  return command.length === 1 && command[0]?.includes(' ') ? inShell(command[0]) : command;
}

/** The command that a launcher runs, or undefined if the program is none. A line of shell comes back as `sh -c LINE`. */
export function launchedBy(program: string, args: Words): Words | undefined {
  switch (program) {
    case 'docker':
    case 'docker-compose':
    case 'podman':
    case 'podman-compose':
    case 'nerdctl':
      return container(args);
    case 'kubectl':
    case 'oc':
      return args.slice(0, Math.max(0, args.indexOf('--'))).includes('exec') ? after(args, '--') : undefined;
    case 'sail':
    case 'ddev':
    case 'lando':
      return phpContainer(program, args);
    case 'nix':
      return args.includes('develop') || args.includes('shell') ? after(args, '-c --command') : undefined;
    case 'nix-shell':
      return inShell(after(args, '--run --command')?.[0]);
    case 'cross-env-shell':
      return inShell(args.join(' '));
    case 'direnv':
      return args[0] === 'exec' ? args.slice(2) : undefined;
    case 'rustup':
      return args[0] === 'run' ? args.slice(2) : undefined;
    default:
      return afterPrefix(program, args);
  }
}
