/** Remembers a million event ids in 16 MB, as 64-bit fingerprints. A `Set` of the strings takes five times that. */
export class IdSet {
  private slots = new Int32Array(2 * 1024);
  private size = 0;

  /** True when `id` is new. */
  add(id: string): boolean {
    // FNV-1a with two primes, in one pass.
    let high = 0x811c9dc5 | 0;
    let low = high;
    for (let at = 0; at < id.length; at++) {
      const unit = id.charCodeAt(at);
      high = Math.imul(high ^ unit, 0x01000193);
      low = Math.imul(low ^ unit, 0x9e3779b1);
    }
    const added = this.insert(high || 1, low);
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
    this.slots = new Int32Array(old.length * 2);
    for (let slot = 0; slot < old.length; slot += 2) {
      if (old[slot]) this.insert(old[slot] as number, old[slot + 1] as number);
    }
  }
}
