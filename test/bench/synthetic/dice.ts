/** Seeded chance (mulberry32), so that every run measures the same ledger. */
export class Dice {
  constructor(private state: number) {}

  readonly next = (): number => {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };

  chance(share: number): boolean {
    return this.next() < share;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  /** At least 1, most often small, with a long tail. */
  around(mean: number): number {
    return Math.ceil(-Math.log(1 - this.next()) * mean) || 1;
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[this.below(items.length)];
  }

  text(length: number, alphabet: string = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789'): string {
    let text = '';
    while (text.length < length) text += this.pick(alphabet);
    return text;
  }

  hex(length: number): string {
    return this.text(length, '0123456789abcdef');
  }
}
