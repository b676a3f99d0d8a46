import { fnv } from '../support/fnv.js';

/** Remembers a million event ids in 16 MB, as 64-bit fingerprints. A `Set` of the strings takes five times that. */
export class IdSet {
  private slots = new Uint32Array(2 * 1024);
  private size = 0;

  /** True when `id` is new. */
  add(id: string): boolean {
    const added = this.insert(fnv(id) || 1, fnv(id, 0x9e3779b9));
    if (added && ++this.size * 4 > this.slots.length) this.grow();
    return added;
  }

  private insert(high: number, low: number): boolean {
    const { slots } = this;
    const mask = slots.length - 1;
    for (let slot = ((high ^ (low >>> 11)) << 1) & mask; ; slot = (slot + 2) & mask) {
      if (slots[slot] === high && slots[slot + 1] === low) return false;
      if (slots[slot] !== 0) continue;
      slots[slot] = high;
      slots[slot + 1] = low;
      return true;
    }
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Uint32Array(old.length * 2);
    for (let slot = 0; slot < old.length; slot += 2) {
      if (old[slot]) this.insert(old[slot] as number, old[slot + 1] as number);
    }
  }
}
