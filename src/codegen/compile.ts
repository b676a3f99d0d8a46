import { Ajv, type Options } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import type { Schema } from 'ts-json-schema-generator';

/** Compiling at run time would cost more than the rest of the hook together. */
export function compile(
  schemas: Record<string, Schema>,
  exported: Record<string, string>,
  options: Options = {},
): string {
  const ajv = new Ajv({ code: { source: true, esm: true }, unicode: false, logger: false, ...options });
  for (const [id, schema] of Object.entries(schemas)) ajv.addSchema(schema, id);
  return standalone(ajv, exported);
}
