/** Finds the layout that a project's formatter wants. Its configuration is only read, since it can be code. */
import { basename, dirname, join, relative } from 'node:path';
import {
  arrayOf,
  isObject,
  type JsonObject,
  numberOf,
  objectOf,
  parseOrUndefined,
  stringsOf,
} from '../../platform/json.js';
import { globs, jsonc, yaml } from '../../platform/libraries.cjs';
import { type Project, toPosix } from '../../platform/project.js';
import { ancestors } from '../../platform/repository.js';
import { isWithin } from './git-view.js';
import { DEFAULT_STYLE, type Style } from './json-layout.js';
import { toolFile } from './tool-file.js';

const CODE = ['js', 'ts', 'mjs', 'mts', 'cjs', 'cts'];
const PRETTIER_FILES = [
  '.prettierrc',
  ...['json', 'yaml', 'yml', 'json5', ...CODE, 'toml'].map((ending) => `.prettierrc.${ending}`),
  ...CODE.map((ending) => `prettier.config.${ending}`),
];
const BIOME_FILES = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];
/** Matching time grows as a power of the wildcards. */
const MAX_STARS = 6;

function parsed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const jsonOf = (path: string): JsonObject => objectOf(parsed(() => jsonc().parse(toolFile(path) ?? '')));

/** As all three tools match: a pattern without a slash is for the file's name, in any folder. */
function matches(pattern: string, dir: string, path: string): boolean {
  if (pattern === '' || (pattern.match(/\*+/g)?.length ?? 0) > MAX_STARS) return false;
  const name = pattern.includes('/') ? toPosix(relative(dir, path)) : basename(path);
  return globs()(pattern.replace(/^\.?\//, ''), { dot: true, noextglob: true })(name);
}

function overlay(style: Style, tabs: unknown, tabWidth: unknown, lineWidth: unknown, eol: unknown): Style {
  return {
    ...style,
    useTabs: tabs === undefined ? style.useTabs : tabs === true || tabs === 'tab',
    tabWidth: Math.min(Math.max(numberOf(tabWidth) ?? style.tabWidth, 1), 10),
    lineWidth: numberOf(lineWidth) ?? style.lineWidth,
    eol: eol === undefined ? style.eol : eol === 'crlf' ? '\r\n' : '\n',
  };
}

/** `dirs` runs from the file's folder upwards. */
function withEditorConfig(style: Style, dirs: readonly string[], path: string): Style {
  const set: Record<string, string> = {};
  const texts = dirs.map((dir) => ({ dir, text: toolFile(join(dir, '.editorconfig')) ?? '' }));
  const root = texts.findIndex(({ text }) => /^[ \t]*root[ \t]*=[ \t]*true/im.test(text));
  for (const { dir, text } of texts.slice(0, root < 0 ? undefined : root + 1).reverse()) {
    for (const section of text.split(/^[ \t]*(?=\[)/m)) {
      if (!matches(/^\[(.*)\]/.exec(section)?.[1] ?? '', dir, path)) continue;
      for (const [, key = '', value = ''] of section.toLowerCase().matchAll(/^[ \t]*(\w+)[ \t]*=[ \t]*(\w+)/gm))
        set[key] = value;
    }
  }
  const width = numberOf(set.indent_size) ?? set.tab_width;
  const lineWidth = set.max_line_length === 'off' ? Number.MAX_SAFE_INTEGER : set.max_line_length;
  return overlay(style, set.indent_style, width, lineWidth, set.end_of_line);
}

/** Of code, TOML and JSON5, only the literal options above any overrides are understood. */
function prettierOptions(text: string): JsonObject {
  const data = parsed(() => yaml().load(text));
  if (isObject(data) && Object.keys(data).every((key) => /^\$?\w+$/.test(key))) return data;
  const plain = text.replace(/^[ \t]*(\/\/|#).*/gm, '').split(/\boverrides\b/)[0] ?? '';
  const literals = [...plain.matchAll(/\b(useTabs|tabWidth|printWidth|endOfLine|semi)["']?\s*[:=]\s*["']?(\w+)/g)];
  return Object.fromEntries(literals.map(([, key, value]) => [key, parseOrUndefined(value ?? '') ?? value]));
}

/** A shared configuration is out of reach, but shows in how it has indented `package.json`. */
function likePackage(style: Style, dir: string): Style {
  const indent = /^[ \t]+(?=")/m.exec(toolFile(join(dir, 'package.json')) ?? '')?.[0];
  if (!indent) return style;
  return indent[0] === '\t' ? { ...style, useTabs: true } : { ...style, useTabs: false, tabWidth: indent.length };
}

/** Undefined where Prettier has no configuration. */
function prettierStyle(base: Style, dirs: readonly string[], path: string): Style | undefined {
  for (const dir of dirs) {
    const inPackage = jsonOf(join(dir, 'package.json')).prettier;
    const text = PRETTIER_FILES.map((name) => toolFile(join(dir, name))).find((one) => one !== undefined);
    if (inPackage === undefined && text === undefined) continue;
    const config = inPackage === undefined ? prettierOptions(text ?? '') : objectOf(inPackage);
    const isShared = typeof inPackage === 'string' || /^\s*["']|\brequire\(|^import (?!type)/m.test(text ?? '');
    const covers = (patterns: unknown): boolean => stringsOf(patterns).some((one) => matches(one, dir, path));
    const overrides = arrayOf(config.overrides)
      .map(objectOf)
      .filter(({ files, excludeFiles }) => covers(files) && !covers(excludeFiles));
    return [config, ...overrides.map(({ options }) => objectOf(options))].reduce<Style>(
      (style, one) => ({
        ...overlay(style, one.useTabs, one.tabWidth, one.printWidth, one.endOfLine),
        semicolons: (one.semi ?? style.semicolons) !== false,
      }),
      isShared && !text?.trimStart().startsWith('{') ? likePackage(base, dir) : base,
    );
  }
  return undefined;
}

function biomeStyle(config: JsonObject, dir: string, dirs: readonly string[], path: string): Style | undefined {
  const covers = ({ includes, include }: JsonObject): boolean =>
    stringsOf(includes, include).some((one) => !one.startsWith('!') && matches(one, dir, path));
  const layers = [config, ...arrayOf(config.overrides).map(objectOf).filter(covers)];
  const formatters = layers.flatMap(({ formatter, json }) => [formatter, objectOf(json).formatter].map(objectOf));
  const set: JsonObject = Object.assign({}, ...formatters);
  if (set.enabled === false) return undefined;
  const defaults = { ...DEFAULT_STYLE, useTabs: true };
  const inherited = config.extends ? likePackage(defaults, dir) : defaults;
  const base = set.useEditorconfig ? withEditorConfig(inherited, dirs, path) : inherited;
  return overlay(base, set.indentStyle, set.indentWidth, set.expand === 'always' ? 0 : set.lineWidth, set.lineEnding);
}

function dependsOn(name: string, dirs: readonly string[]): boolean {
  return dirs.some((dir) => {
    const { dependencies, devDependencies } = jsonOf(join(dir, 'package.json'));
    return name in { ...objectOf(dependencies), ...objectOf(devDependencies) };
  });
}

/** The style for the file at `path`. With no sign of either formatter, it is Prettier's default. */
export function styleFor({ repository, root }: Project, path: string): Style {
  const dirs = [...ancestors(dirname(path))].filter((dir) => isWithin(repository?.top ?? root, dir));
  const base = withEditorConfig(DEFAULT_STYLE, dirs, path);
  const prettier = prettierStyle(base, dirs, path) ?? (dependsOn('prettier', dirs) ? base : undefined);
  const file = dirs
    .flatMap((dir) => BIOME_FILES.map((name) => join(dir, name)))
    .find((one) => toolFile(one) !== undefined);
  const config = file ? jsonOf(file) : {};
  // A Biome that follows git skips the local files, which Prettier does not.
  if (prettier && (!file || objectOf(config.vcs).useIgnoreFile === true)) return prettier;
  const usesBiome = file !== undefined || dependsOn('@biomejs/biome', dirs);
  return (usesBiome ? biomeStyle(config, dirname(file ?? path), dirs, path) : undefined) ?? prettier ?? base;
}
