import { sha256 } from '../../platform/sha256.js';

/** The fields last met under each first field, and their sorted order. Most objects share a few such lists. */
const orders = new Map<string | undefined, { fields: string[]; sorted: string[] }[]>();
const MOST_ORDERS = 16;

function sortedFields(value: object): string[] {
  const fields = Object.keys(value);
  const met = orders.get(fields[0]) ?? [];
  for (const order of met) {
    if (order.fields.length === fields.length && order.fields.every((name, at) => name === fields[at])) {
      return order.sorted;
    }
  }
  const sorted = fields.toSorted();
  orders.set(fields[0], [{ fields, sorted }, ...met.slice(0, MOST_ORDERS)]);
  return sorted;
}

/** Like JSON, but a string has its length in place of escapes, fields are sorted, and undefined ones left out. */
function canonical(value: unknown): string {
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (typeof value !== 'object' || value === null) return `${value},`;
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += canonical(item);
    return `[${text}]`;
  }
  for (const name of sortedFields(value)) {
    const field = (value as Record<string, unknown>)[name];
    if (field !== undefined) text += `${name}:${canonical(field)}`;
  }
  return `{${text}}`;
}

/** Whatever the order of fields, since the cache drops undefined ones and so changes the order in which they come. */
export function digestOf(state: object): string {
  return sha256(canonical(state)).slice(0, 32);
}
