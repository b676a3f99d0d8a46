export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** Appends in place, dropping the oldest item once the list holds `most`. */
export function pushCapped<T>(list: T[], item: T, most: number): void {
  if (list.push(item) > most) list.shift();
}

/** Removes an item in place. False when the list lacks it. */
export function takeOut<T>(list: T[], item: T): boolean {
  const at = list.indexOf(item);
  if (at >= 0) list.splice(at, 1);
  return at >= 0;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function sumOf<T>(items: Iterable<T>, value: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += value(item);
  return total;
}

/** The upper of two middle values, and 0 of none. */
export function medianOf(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** Empty lists are left out of events. */
export function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** Computes on first use, once. */
export function lazy<T>(make: () => T): () => T {
  let held: { value: T } | undefined;
  return (): T => {
    held ??= { value: make() };
    return held.value;
  };
}
