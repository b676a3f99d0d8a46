/** Writes the schemas and their validators. With `--check`, fails if `schemas/` is out of date. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { Ajv, type Options } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { createGenerator, type Definition, type Schema } from 'ts-json-schema-generator';

const checking = process.argv.includes('--check');

function schemaOf(path: string, type: string, additionalProperties: boolean = false): Schema {
  return createGenerator({
    path,
    type,
    additionalProperties,
    skipTypeCheck: true,
    topRef: false,
    sortProps: true,
  }).createSchema(type);
}

function publish(name: string, schema: Schema): void {
  const path = `schemas/${name}.schema.json`;
  const text = `${JSON.stringify(schema, null, 2)}\n`;
  if (existsSync(path) && readFileSync(path, 'utf8') === text) return;
  if (checking) throw new Error(`${path} is out of date: run "npm run generate"`);
  writeFileSync(path, text);
}

/** Validators as plain code. Compiling them at run time would cost more than the rest of the hook together. */
function compile(schemas: Record<string, Schema>, exported: Record<string, string>, options: Options = {}): string {
  const code = { source: true, esm: true };
  return standalone(new Ajv({ schemas, code, unicode: false, logger: false, ...options }), exported);
}

function generateEvents(): void {
  const schema = schemaOf('src/events/types.ts', 'LedgerEvent');
  const events = Object.entries(schema.definitions as Record<string, Definition>).filter(
    ([, definition]) => definition.properties?.v,
  );
  for (const [, { properties }] of events) {
    Object.assign(properties ?? {}, {
      prev: { type: 'string', description: "The start of the previous line's hash. Absent on a segment's first line." },
      hash: { type: 'string', description: 'The first 12 hex digits of the SHA-256 of this line without this field.' },
    });
  }
  publish('event', schema);
  const entries = events.flatMap(([name, { properties }]) => {
    const type = properties?.type as Definition;
    return (type.enum ?? [type.const]).map((value) => `["${value}",${name}]`);
  });
  const code = compile({ event: schema }, Object.fromEntries(events.map(([n]) => [n, `event#/definitions/${n}`])));
  writeFileSync('src/events/validators.generated.js', `${code}\nexport const validators=new Map([${entries}]);\n`);
}

function generateConfig(): void {
  const registry = schemaOf('src/engine/settings/registry.ts', 'Registry');
  const intents = schemaOf('src/features/intents/file/format.ts', 'IntentsFile', true);
  publish('hook_registry', registry);
  publish('active_intents', intents);
  const code = compile(
    { registry, intents },
    { validateRegistry: 'registry', validateIntents: 'intents' },
    { verbose: true },
  );
  writeFileSync('src/engine/settings/validators.generated.js', code);
}

generateEvents();
generateConfig();
// The bundles are built side by side, so none of them can be the one to empty the folder.
if (!checking) rmSync('dist', { recursive: true, force: true });
