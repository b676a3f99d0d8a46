/** Finds the files that a module is made of, without running any. */
import { isBuiltin } from 'node:module';
import { isAbsolute, join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { InputError, messageOf } from '../../platform/errors.js';
import { arrayOf, type JsonObject, objectOf, stringOf } from '../../platform/json.js';
import { javascript } from '../../platform/libraries.cjs';
import { type Project, toPosix } from '../../platform/project.js';
import { readSource, type Source } from './source.js';

const MAX_FILES = 50;
const IMPORTING = new Set(['ImportDeclaration', 'ImportExpression', 'ExportAllDeclaration', 'ExportNamedDeclaration']);

export interface Gathered {
  /** The module itself comes first. */
  sources: Source[];
  /** The first file that does not parse, and where. What that file imports is not known. */
  syntaxError?: string;
}

/** Undefined for a path that is computed. */
function literalOf({ value, quasis }: JsonObject): string | undefined {
  const [whole, ...rest] = arrayOf(quasis);
  return stringOf(rest.length === 0 && whole ? objectOf(objectOf(whole).value).cooked : value);
}

function specifiersIn({ path, text }: Source): string[] {
  if (/\.json$/i.test(path)) {
    JSON.parse(text);
    return [];
  }
  const specifiers: string[] = [];
  const nodes: object[] = [javascript().parse(text, { ecmaVersion: 'latest', sourceType: 'module' })];
  for (const node of nodes) {
    const { type, source } = objectOf(node);
    const specifier = IMPORTING.has(String(type)) ? literalOf(objectOf(source)) : undefined;
    if (specifier) specifiers.push(specifier);
    for (const child of Object.values(node)) if (child && typeof child === 'object') nodes.push(child);
  }
  return specifiers;
}

function importedPath({ root }: Project, from: string, specifier: string): string {
  const refusal = (cause: string): InputError => new InputError(`${from}: imports "${specifier}", ${cause}`);
  if (!/^\.\.?\//.test(specifier)) {
    throw refusal("but only Node's own modules and relative paths can be approved; bundle it into the module");
  }
  if (!/\.(m?js|json)$/i.test(specifier)) throw refusal('which does not end in .mjs, .js or .json');
  const path = toPosix(relative(root, fileURLToPath(new URL(specifier, pathToFileURL(join(root, from))))));
  if (path.startsWith('../') || isAbsolute(path)) throw refusal('which lies outside the project');
  return path;
}

/** Throws an `InputError` that names the first file or import that cannot be approved. */
export function gather(project: Project, entry: string): Gathered {
  const gathered: Gathered = { sources: [] };
  const paths = new Set([entry]);
  for (const path of paths) {
    if (paths.size > MAX_FILES) throw new InputError(`${entry}: is made of over ${MAX_FILES} files; bundle them`);
    const source = readSource(project, path);
    gathered.sources.push(source);
    let specifiers: string[] = [];
    try {
      specifiers = specifiersIn(source);
    } catch (error) {
      gathered.syntaxError ??= `${path}: ${messageOf(error)}`;
    }
    for (const specifier of specifiers) if (!isBuiltin(specifier)) paths.add(importedPath(project, path, specifier));
  }
  return gathered;
}
