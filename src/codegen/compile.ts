import { Ajv, type Options } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import type { Schema } from 'ts-json-schema-generator';
import { terse } from './terse.js';

/** A property named `description` holds an object, so it stays. */
function withoutDescriptions(schema: Schema): Schema {
  return JSON.parse(
    JSON.stringify(schema, (key, value) => (key === 'description' && typeof value === 'string' ? undefined : value)),
  );
}

/**
 * Compiling at run time would cost more than the rest of the hook together. The code is kept small, since the hook
 * loads it on every call: a definition is one function, and unless `verbose` is set, the code is made `terse`.
 */
export function compile(
  schemas: Record<string, Schema>,
  exported: Record<string, string>,
  options: Options = {},
): string {
  const code = { source: true, esm: true };
  const ajv = new Ajv({ code, unicode: false, logger: false, inlineRefs: false, ...options });
  for (const [id, schema] of Object.entries(schemas)) {
    ajv.addSchema(options.verbose ? schema : withoutDescriptions(schema), id);
  }
  const source = standalone(ajv, exported);
  return options.verbose ? source : terse(source);
}
