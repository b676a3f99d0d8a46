/** Writes `schemas/` from the types, and the validators from those. */
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { Ajv, type Options } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { createGenerator, type Definition, type Schema } from 'ts-json-schema-generator';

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
  writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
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
  const entries = events.flatMap(([name, definition]) => {
    const properties = definition.properties as Record<string, Definition>;
    const version = Number(properties.v?.const);
    Object.assign(properties, {
      prev: { type: 'string', description: "The start of the previous line's hash. Absent on a segment's first line." },
      hash: { type: 'string', description: 'The first 12 hex digits of the SHA-256 of this line without this field.' },
    });
    // Release 1 takes an unknown field for damage, so its types are closed. Later ones may gain optional fields.
    if (version > 1) delete definition.additionalProperties;
    const types = properties.type?.enum ?? [properties.type?.const];
    return types.map((type) => `["${type}", { name: "${type}", version: ${version}, validate: ${name} }]`);
  });
  publish('event', schema);
  const code = compile({ event: schema }, Object.fromEntries(events.map(([n]) => [n, `event#/definitions/${n}`])));
  writeFileSync('src/events/validators.generated.js', `${code}\nexport const EVENT_TYPES = new Map([${entries}]);\n`);
}

/** The engine's settings, with the `Options` of every feature as the members of `middleware`. */
function generateRegistry(): void {
  const registry = schemaOf('src/engine/settings/registry.ts', 'Registry');
  const paths = readdirSync('src/features').map((name) => `src/features/${name}/options.ts`);
  const features = paths.filter(existsSync).map((path) => schemaOf(path, 'Options'));
  const properties = Object.assign({}, ...features.map((options) => options.properties));
  registry.definitions = Object.assign({}, registry.definitions, ...features.map((options) => options.definitions), {
    MiddlewareOptions: { type: 'object', properties, additionalProperties: false },
  });
  publish('hook_registry', registry);
  const code = compile({ registry }, { validateRegistry: 'registry' }, { verbose: true });
  writeFileSync('src/engine/settings/validators.generated.js', code);
}

function generateIntents(): void {
  const intents = schemaOf('src/features/intents/file/format.ts', 'IntentsFile', true);
  publish('active_intents', intents);
  writeFileSync(
    'src/features/intents/file/validators.generated.js',
    compile({ intents }, { validateIntents: 'intents' }),
  );
}

generateEvents();
generateRegistry();
generateIntents();
publish('rules', schemaOf('src/features/rules/file/format.ts', 'RulesFile'));
