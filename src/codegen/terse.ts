/**
 * Cuts ajv's code down to its tests. Most of it builds error objects and passes context down, though a validator that
 * stops at its first error can simply return. The path is put together on the way out, so a sound value costs none.
 */

/** `lastFlaw` describes the latest failure: a JSON pointer to the field, and what is wrong with it. */
const RUNTIME = `export const lastFlaw={path:"",message:""};
function fail(message,path=""){lastFlaw.path=path;lastFlaw.message=message;return false}
function within(path=""){lastFlaw.path=path+lastFlaw.path;return false}
function lacks(name,path){return fail("must have required property '"+name+"'",path)}
function unknown(name){return fail('has the unknown field "'+name+'"')}
function notA(type,path){return fail("must be "+type,path)}
function unlisted(path){return fail("must be equal to one of the allowed values",path)}
function unequal(path){return fail("must be equal to constant",path)}
`;

const ERROR =
  /validate\d+\.errors = \[\{instancePath(?::instancePath\+(.+?))?,schemaPath:"[^"]*",keyword:"(\w+)",params:\{(.*?)\},message:(.+?)\}\];return false;/g;
const REFERENCE =
  /if\(!\((validate\d+)\(([^,]+), \{instancePath(?::instancePath\+(.+?))?,parentData.*?\}\)\)\)\{vErrors = [^;]+;errors = vErrors\.length;\}/g;

/** What keeps count of errors. It has nothing to count once every failure returns. */
const BOOKKEEPING: [RegExp, string][] = [
  [/, \{instancePath="", parentData, parentDataProperty, rootData=data\}=\{\}/g, ''],
  [/let vErrors = null;let errors = 0;|const _errs\d+ = errors;|var valid\d+ = _errs\d+ === errors;/g, ''],
  [/else \{var valid\d+ = true;\}|var valid\d+ = true;|if\(!valid\d+\)\{break;\}/g, ''],
  [/if\((errors === (0|_errs\d+)|_errs\d+ === errors|valid\d+)\)\{/g, '{'],
  [/validate\d+\.errors = vErrors;return errors === 0;/g, 'return true;'],
];

function failure(path: string | undefined, keyword: string, params: string, message: string): string {
  const value = params.slice(params.indexOf(':') + 1);
  const last = path ?? '';
  if (keyword === 'additionalProperties') return `unknown(${value})`;
  if (keyword === 'required') return `lacks(${value},${last})`;
  if (keyword === 'type') return `notA(${value},${last})`;
  if (keyword === 'enum') return `unlisted(${last})`;
  if (keyword === 'const') return `unequal(${last})`;
  return `fail(${message},${last})`;
}

/** ajv keeps a copy of each schema, to look a field's name up in. Comparing it with each name is smaller and quicker. */
function withoutSchemas(source: string): string {
  const fields = new Map<string, string[]>();
  return source
    .replace(/const (schema\d+) = (\{.*?\});(?=const |function |export )/g, (_, name, schema) => {
      fields.set(name, Object.keys(JSON.parse(schema).properties ?? {}));
      return '';
    })
    .replace(/func\d+\.call\((schema\d+)\.properties, (key\d+)\)/g, (call, name, key) => {
      const tests = fields.get(name)?.map((field) => `${key}===${JSON.stringify(field)}`);
      return tests?.join('||') ?? call;
    });
}

/** Throws on code that goes on after an error, as that of `anyOf` does, and on any form that is new to it. */
export function terse(source: string): string {
  let code = withoutSchemas(source)
    .replace(ERROR, (_, path, keyword, params, message) => `return ${failure(path, keyword, params, message)};`)
    .replace(REFERENCE, (_, name, data, path = '') => `if(!${name}(${data})){return within(${path});}`);
  for (const [pattern, replacement] of BOOKKEEPING) code = code.replace(pattern, replacement);
  const left = /.{0,80}\b(vErrors|errors|instancePath|_?valid\d+|_errs\d+|schema\d+)\b.{0,80}/.exec(code);
  if (left) throw new Error(`ajv generated code that cannot be shortened: ${left[0]}`);
  return RUNTIME + code;
}
