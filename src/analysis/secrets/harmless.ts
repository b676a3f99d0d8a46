/** Which values are plainly no secret. Any other value that a command gives to a name is masked. */
import { isGitHubNodeId } from './entropy.js';
import { TOP_FOLDERS } from './shorten-paths.js';
import { MASK, type Span } from './spans.js';
import { secretIn, valueEnd } from './values.js';

/** Words that switch a mode. */
const MODES = (
  'true false yes no on off none null all auto always never default enabled disabled strict ignore ' +
  'dev development test testing ci local staging stage preview prod production release sandbox ' +
  'trace debug info warn warning error fatal verbose quiet silent full short json text plain utf8 utf-8 ' +
  'localhost main master head origin latest stable nightly linux darwin windows amd64 arm64 x64 x86_64 ' +
  'chromium chrome firefox webkit headless noninteractive cpu cuda sqlite node jsdom unit integration e2e name id'
).split(' ');

/** Variables that well-known tools read, and that hold no secret whatever their value. */
const TOOL_VARIABLES = new RegExp(
  `^(?:${[
    'PATH|TZ|LANG|LANGUAGE|LC_[A-Z]+|TERM|SHELL|IFS|EDITOR|VISUAL|PAGER|BROWSER|DISPLAY|DEBUG|TMPDIR',
    'CC|CXX|(?:C|CXX|CPP|LD|GO|RUST|RUSTDOC|MAKE)FLAGS|CMAKE_BUILD_TYPE|GO(?:OS|ARCH|DEBUG|EXPERIMENT|TOOLCHAIN|WORK)',
    '(?:PYTHON|GO|CLASS|MAN)PATH|PYTHON(?:WARNINGS|IOENCODING)|PYTEST_ADDOPTS|DJANGO_SETTINGS_MODULE|FLASK_APP|TOXENV',
    'NODE_(?:OPTIONS|DEBUG)|(?:JAVA|MAVEN|GRADLE)_OPTS|_JAVA_OPTIONS|JAVA_TOOL_OPTIONS|RUBYOPT|RUST_LOG|RUSTUP_TOOLCHAIN',
    '(?:NODE|RAILS|RACK|APP|MIX|FLASK|BABEL)_ENV|(?:ASPNETCORE|DOTNET)_ENVIRONMENT|SPRING_PROFILES_ACTIVE',
    'GIT_(?:EDITOR|SEQUENCE_EDITOR|PAGER)|GH_PAGER|AWS_(?:PROFILE|REGION|DEFAULT_REGION)|DOCKER_DEFAULT_PLATFORM',
    'QT_QPA_PLATFORM|MPLBACKEND|CUDA_VISIBLE_DEVICES|ORCH_INTENT',
  ].join('|')})$`,
);

/** PowerShell's own settings. */
const PREFERENCES = /^(?:ErrorAction|Progress|Verbose|Warning|Information|Confirm|WhatIf)Preference$/i;

/** Fields of connection strings, filters, forges' APIs and `ssh -o` that say what or where, and never let anyone in. */
const PLAIN_FIELDS =
  /^(?:[Ss]erver|[Dd]atabase|[Ii]d|uid|state|status|event|ref|branch|sort|format|type|kind|in_reply_to|StrictHostKeyChecking)$/;

/** These pick which tests run, and so tell one check from another: `mvn test -Dtest=A`, `make test PKG=b`. */
const PICKS_TESTS = /^(?:(?:it\.)?tests?|specs?|suite|pkg|package|category|FullyQualifiedName)$/i;

const NAMES_PLACE = /(?:^|[_.-])(?:path|dir|directory|folder|root|home|file)$/i;
const NAMES_NUMBER = /(?:port|timeout|ms|seconds|size|count|limit|max|seed|workers|epoch|version)$/i;
const REFERENCES =
  /\$\{[#!]?\w+(?:\[[\w@*]+\])?(?:[#%][^}]*|:?-)?\}|\$(?:env:)?\w+|\$[?!$#@*]|\$\(\([^()]*\)\)|\$\((?!\s*(?:echo|printf) )[^()]*\)/g;
const SMALL_NUMBER = /^(?:-?\d{1,3}|\d{1,5}(?:m?s|[mhd]|[kmg]i?b?)|v?\d{1,3}(?:\.\d{1,3}){1,3})$/i;
const FILE_NAME =
  /^@?[\w./\\*-]*\.(?:[cm]?[jt]sx?|json|ya?ml|toml|ini|cfg|conf|env|xml|txt|md|log|sh|ps1|cs|py|rb|go|rs|sql|db)$/;
/** On this machine, or with nothing after the host: elsewhere a path may be the secret. */
const PLAIN_URL =
  /^(?:(?:[\w+]+:\/\/)?(?:localhost|127\.0\.0\.1)(?::\d+)?(?:\/[\w./-]*)?|https?:\/\/[\w.-]+(?::\d+)?\/?|sqlite:[\w./:-]+|:memory:)$/;

/** `$` stands for a reference. A bare `/x` or `a/b` is as likely base64. */
function isPath(part: string): boolean {
  if (!/^[\w./\\$~…@*+-]*$/.test(part)) return false;
  return /^(?:[.~…$]+(?:[/\\]|$)|$)/.test(part) || (part[0] === '/' && TOP_FOLDERS.includes(part.split('/')[1] ?? ''));
}

export function isHarmless(name: string, value: string): boolean {
  if (value === MASK || TOOL_VARIABLES.test(name) || PREFERENCES.test(name)) return true;
  // Also a list of them, as in `shop=debug,hyper=warn`.
  if (value.split(/,(?:[\w:-]+=)?/).every((part) => MODES.includes(part.toLowerCase()))) return true;
  if (SMALL_NUMBER.test(value) || (NAMES_NUMBER.test(name) && /^\d+$/.test(value))) return true;
  if (isGitHubNodeId(value) || (PLAIN_FIELDS.test(name) && /^[\w./-]+$/.test(value))) return true;
  if (PICKS_TESTS.test(name) && /^[\w./:#*,-]+$/.test(value)) return true;
  if (FILE_NAME.test(value) || PLAIN_URL.test(value)) return true;
  const literal = value.replace(REFERENCES, '$').replaceAll('"', '');
  if (!/[\p{L}\p{N}]/u.test(literal)) return true;
  return NAMES_PLACE.test(name) ? /^[\w./\\$~…:-]+$/.test(literal) : literal.split(':').every(isPath);
}

/** The part of a value to hide, unless it is harmless under that name. */
export function unlessHarmless(text: string, name: string, { start, end }: Span): Span[] {
  return secretIn(text, start, end).filter((span) => {
    const value = text.slice(span.start, span.end);
    // Between single quotes a dollar sign refers to nothing.
    return (text[span.start - 1] === "'" && /^\$\w*[a-z]/.test(value)) || !isHarmless(name, value);
  });
}

/** The value after each match of a global pattern, unless it is harmless. The pattern's group, if any, is its name. */
export function valuesAfter(text: string, lead: RegExp): Span[] {
  const spans: Span[] = [];
  let end = 0;
  for (const match of text.matchAll(lead)) {
    const start = match.index + match[0].length;
    if (start < end) continue;
    end = valueEnd(text, start);
    spans.push(...unlessHarmless(text, match[1] ?? '', { start, end }));
  }
  return spans;
}
