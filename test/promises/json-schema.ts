export interface Schema {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  additionalProperties?: boolean | Schema;
  items?: Schema;
  anyOf?: Schema[];
  [keyword: string]: unknown;
}

const NOT_RULES = ['$schema', '$id', '$comment', 'definitions', 'title', 'description', 'default', 'examples'];

/** A schema's rules alone, in one spelling: no references, no prose, lists sorted, and a constant as a list of one. */
export function inlined(schema: Schema, root = schema): Schema {
  const { $ref, ...own } = schema;
  const definitions = root.definitions as Record<string, Schema>;
  const target = $ref ? inlined(definitions[decodeURIComponent(String($ref).split('/')[2])], root) : {};
  const inner = (one: unknown) => (typeof one === 'object' ? inlined(one as Schema, root) : one);
  const rules = Object.entries(own)
    .filter(([keyword]) => !NOT_RULES.includes(keyword))
    .map(([keyword, value]) => {
      if (keyword === 'const') return ['enum', [value]];
      if (keyword === 'enum' || keyword === 'required') return [keyword, (value as unknown[]).toSorted()];
      if (keyword === 'properties') {
        return [keyword, Object.fromEntries(Object.entries(value as object).map(([name, one]) => [name, inner(one)]))];
      }
      return [keyword, Array.isArray(value) ? value.map(inner) : inner(value)];
    });
  return { ...target, ...Object.fromEntries(rules) };
}

const branchesOf = (schema: Schema): Schema[] => schema.anyOf?.flatMap(branchesOf) ?? [schema];

/** What an event schema accepts under `v: 1`, by type of event, however the types are grouped into definitions. */
export function formatOne(schema: Schema) {
  const byType: Record<string, Schema[]> = {};
  for (const branch of branchesOf(inlined(schema))) {
    const { type, ...properties } = branch.properties ?? {};
    if (properties.v.enum?.includes(1) === false) continue;
    for (const name of type.enum as string[]) byType[name] = [...(byType[name] ?? []), { ...branch, properties }];
  }
  return byType;
}
