/** Trouble of the machine that a check ran on. It says nothing about the code, and nothing that a teammate could use. */
import { withoutTaskLabel } from './lines.js';

/** A shell, a script or make says that a program is missing. */
function missingTools(): RegExp[] {
  return [
    /^(?:\S+:\d+: \*\*\* +)?["']?(?:(?:error|fatal): )?(?:no|missing|cannot find|could not find) \S+ (?:\w+ ){0,2}[io]n (?:your |the )?\(?\$?PATH\b/i,
    /^(?:(?:error|fatal): )?\S+ (?:(?:command|binary|executable) )?(?:(?:is |was )?not (?:installed|(?:found )?[io]n (?:your |the )?\$?PATH)|is required but (?:is |it's )?not installed)\b/i,
    /^\S+:\d+: \*\*\* .*(?:not (?:found|installed|set|running)|PATH|[Ii]nstall|[Rr]equire[sd])/,
    /^[\w./-]+: (?:line )?\d+: (?:exec: )?\S+ (?:command )?not found$/,
    /^(?:\S+: )?(?:line \d+: )?\S+: (?:\S+: )?(?:bad interpreter|cannot execute)/,
    /^\S+: error while loading shared libraries: |^dyld(?:\[\d+\])?: Library not loaded/,
    /^(?:"[^"]+"|exec: "[^"]+"|cgo: C compiler .*): executable file not found in /,
    /^g?make(?:\[\d+\])?: \*\*\* \[[^\]]+\] Error 12[67]$/,
    /^(?:task: Failed to run task|error: [Rr]ecipe|error: script|error Command failed|Script|command terminated) .*(?:code|status) 12[67]\.?$/,
    /^Exit code 12[67]$/,
    /^'\S+' is not recognized as an internal or external command/,
    /^(?:Could not open input file: |error: linker `\S+` not found|xcrun: error: |xcode-select: error: )/,
    /^(?:ERROR: JAVA_HOME is|The JAVA_HOME environment variable is not|The operation couldn.t be completed\. Unable to locate a Java)/,
  ];
}

function services(): RegExp[] {
  return [
    /^(?:Error: )?service "[^"]+" is not running|^(?:ERROR: )?No container found for /,
    /^(?:docker: )?(?:Error response from daemon: |Cannot connect to the Docker daemon|error during connect: )/,
    /^(?:unable to get image .*: )?(?:failed to connect to the docker API|Cannot connect to the Docker daemon)/,
    /^(?:Error: )?(?:No such container|no container with name or ID|can only create exec sessions on running|unable to connect to Podman)/,
    /^(?:OCI runtime exec failed: |the input device is not a TTY|dependency failed to start: |no such service: |no configuration file provided)/,
    /^(?:(?:Sail|Docker|Docker or Podman) is not running|Project is not currently running|.{0,20}Dev container not found)/,
    /^(?:The connection to the server \S+ was refused|Unable to connect to the server: |Error from server \(|error: (?:unable to upgrade connection|You must be logged in))/,
    /^(?:psql|pg_isready|createdb): error: (?:connection to server|could not connect)|^ERROR 200[23] \(HY000\)|^Could not connect to Redis/,
    /^(?:django\.db\.utils|psycopg2?|sqlalchemy\.exc)\.OperationalError: .*(?:connection (?:to server|failed)|could not (?:connect|translate))/,
    /^(?:\*\* \(Mix\) The database for \S+ couldn't be created|Error: P1001: |(?:PG::ConnectionBad|ActiveRecord::ConnectionNotEstablished):)/,
    /^(?:Error: )?(?:connect ECONNREFUSED|listen EADDRINUSE|http\S+ is already used, make sure)/,
    /^(?:Doppler Error: |\[ERROR\] [\d/]+ [\d:]+ .*not (?:currently )?signed in|direnv: error \S+ is blocked|xvfb-run: error: )/,
    /^xcodebuild: error: Unable to find a (?:destination|device)/,
  ];
}

function toolchains(): RegExp[] {
  return [
    /^go: (?:go\.(?:mod|work)|\S+) requires go >= |^go: download go[\d.]+ for |^compile: version "\S+" does not match go tool/,
    /^Error: can't load config: the Go language version /,
    /^error: (?:rustc \S+ is not supported by|package `[^`]+` cannot be built because it requires rustc|toolchain '\S+' is not installed|rustup could not choose|'\S+' is not installed for the toolchain)/,
    /^(?:npm (?:error|ERR!) code EBADENGINE|\[?ERR_PNPM_(?:UNSUPPORTED_ENGINE|BAD_PM_VERSION)|error \S+ The engine "\w+" is incompatible)/,
    /^(?:Your Ruby version is \S+ but your Gemfile|(?:rbenv|pyenv): version \S+ is not installed|Could not find .+ in locally installed gems|No (?:preset )?version (?:is set|installed) for command)/,
    /^(?:error: No interpreter found for |The currently activated Python version \S+ is not supported|ERROR: +\S+ InterpreterNotFound|\S+ (?:skipped because|failed with) could not find python interpreter)/,
    /^(?:nox > Session \S+ aborted: Python interpreter|nox > Program \S+ not found)/,
    /^\*\* \(Mix\) (?:You're trying to run \S+ on Elixir|Can't continue due to errors on dependencies)/,
    /^(?:PHP )?(?:Fatal error: +)?(?:Uncaught RuntimeException: )?Composer detected issues in your platform|^This version of PHPUnit requires PHP/,
    /^(?:A compatible \.NET SDK was not found|You must install or update \.NET)|^\S+ error NETSDK1045: /,
    /^error: .*is using Swift tools version \S+ but the installed/,
    /^(?:\[ERROR\]|>|error:) .*(?:invalid (?:target|source) release|release version \d+ not supported|Unsupported class file major version|No matching toolchains found|Cannot find a Java installation)/,
  ];
}

/** The disk, the memory, the network and a sandbox. */
function resources(): RegExp[] {
  const speaker = String.raw`^(?:[\w./-]+:|npm (?:error|ERR!)|\[ERROR\]|write |mkdir |open |failed to )`;
  return [
    new RegExp(
      `${speaker}.*(?:[Nn]o space left on device|[Dd]isk quota exceeded|[Cc]annot allocate memory|[Rr]ead-only file system|[Tt]oo many open files)`,
    ),
    /^(?:Error: )?(?:EPERM: operation not permitted|listen EPERM|getaddrinfo (?:ENOTFOUND|EAI_AGAIN))|^sandbox-exec: /,
    /^(?:go: |open |mkdir |error: |failed to initialize build cache).*(?:[Oo]peration not permitted|(?:go-build|\.cache)\S* permission denied)/,
    /^(?:\S+: )?(?:\S+: )?signal: killed$|^process didn't exit successfully: .*signal: 9, SIGKILL/,
    /^npm (?:error|ERR!) (?:code (?:ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ECONNRE\w+|EPERM|E50\d)|network )|^\[?ERR_PNPM_META_FETCH_FAIL/,
    /^(?:go|\S+\.go:\d+:\d+): .*(?:dial tcp|proxyconnect tcp|TLS handshake timeout|lookup disabled by GOPROXY)/,
    /^error: (?:failed to (?:download|get `\S+` as a dependency)|Failed to (?:fetch|download)|Request failed after)|^× Failed to (?:download|fetch)/,
    /^(?:curl: \((?:6|7|28)\) |fatal: unable to access '|Could not fetch specs from |ERROR: Could not install packages due to an OSError)/,
    /^(?:\[ERROR\] .*Could not transfer artifact|> Could not (?:GET|HEAD) 'http)|^\S+ : error NU1301: /,
  ];
}

/** Which of the lines report such trouble. An indented line is quoted by a test, except where the tool itself indents. */
export function troubleLines(lines: readonly string[]): number[] {
  const patterns = [missingTools, services, toolchains, resources].flatMap((group) => group());
  return lines.flatMap((raw, at) => {
    const line = withoutTaskLabel(raw).replace(/^\u2009|^ +(?=> Could not|× Failed to|process didn't exit)/, '');
    const isOwn = line !== '' && !/^\s|^\w*(?:Assertion|Expectation)\w*:/.test(line);
    return isOwn && patterns.some((pattern) => pattern.test(line) || (raw[0] === '[' && pattern.test(raw))) ? at : [];
  });
}

/** How many tests failed only because the browser or the container engine that their framework starts is missing. */
export function testsWithoutEquipment(lines: readonly string[]): number {
  const pattern =
    /^(?:E +)?(?:[\w.]*(?:Error|Exception): )?(?:[bB]rowserType\.launch\w*: (?:Executable doesn't exist|Chromium distribution '\S+' is not found)|║ Host system is missing dependencies|Could not find (?:Chrome \(ver|a valid Docker environment|a working container runtime))/;
  return lines.filter((line) => pattern.test(withoutTaskLabel(line).trimStart())).length;
}
