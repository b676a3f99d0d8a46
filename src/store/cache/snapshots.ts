import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readCache, writeCache } from '../../platform/cache-file.js';
import { namesIn } from '../../platform/files.js';
import type { Project } from '../../platform/project.js';
import type { Projections } from '../projection.js';
import { type Saved, Snapshot, TooMuchToRead } from './snapshot.js';
import { isUsable, RECHECKED_SEGMENTS, standsForWhole, type Tip, tipOf } from './tip.js';

/** What a hook reads while an agent waits: about as long as Node takes to start. */
export const QUICK_BYTES = 1024 * 1024;

/** Loads the folded ledger from the cache, reads what that lacks, and saves it again. */
export class Snapshots {
  private readonly paths: Record<'whole' | 'tip' | 'folds', string>;
  /** The whole snapshot, once it has been needed. */
  private loaded: Snapshot | undefined;
  /** What has been brought up to date since the last `expire`. */
  private current: { snapshot: Snapshot; isWhole: boolean } | undefined;
  private isBehind = false;

  constructor(
    private readonly project: Project,
    private readonly projections: Projections,
  ) {
    const { cache } = project;
    // Each fold is named by the digest of its content, so processes that save at once cannot mix their states.
    this.paths = { whole: join(cache, 'snapshot'), tip: join(cache, 'tip'), folds: join(cache, 'folded') };
  }

  /** Has the next question look at the ledger again. */
  expire(): void {
    this.current = undefined;
    this.isBehind = false;
  }

  /** The whole snapshot as it was last saved or updated, or an empty one. */
  load(): Snapshot {
    this.loaded ??= this.restore(readCache<Saved>(this.paths.whole));
    return this.loaded;
  }

  /** The ledger as it is now, with every segment checked for changes. */
  whole(): Snapshot {
    if (this.current?.isWhole) return this.current.snapshot;
    const snapshot = this.load();
    if (snapshot.update()) this.save(snapshot);
    return this.use(snapshot);
  }

  /** At least the latest sessions and the decisions, at a cost that seldom depends on the size of the ledger. */
  latest(maxBytes?: number): Snapshot {
    this.current ??= { snapshot: this.fromTip(maxBytes) ?? this.fromWhole(maxBytes), isWhole: false };
    return this.current.snapshot;
  }

  /** The same, unless the cache is too far behind the ledger, as in a fresh clone or after a large pull. */
  latestIfQuick(): Snapshot | undefined {
    try {
      return this.isBehind && !this.current ? undefined : this.latest(QUICK_BYTES);
    } catch (error) {
      if (!(error instanceof TooMuchToRead)) throw error;
      this.isBehind = true;
      return undefined;
    }
  }

  /** Lets go of the whole snapshot, so that the next question starts from the cache, which another may have filled. */
  unload(): void {
    this.loaded = undefined;
    this.expire();
  }

  /** Goes by a whole snapshot that has just been updated. */
  use(snapshot: Snapshot): Snapshot {
    this.loaded = snapshot;
    this.current = { snapshot, isWhole: true };
    return snapshot;
  }

  save(snapshot: Snapshot): void {
    this.saveFolds(snapshot);
    writeCache(this.paths.whole, snapshot.save());
    this.saveTip(snapshot);
  }

  private restore(saved: Saved | undefined, settled?: readonly string[]): Snapshot {
    return new Snapshot(this.project, this.projections, {
      saved,
      settled,
      fetch: (digest) => readCache(`${this.paths.folds}/${digest}`),
    });
  }

  private fromTip(maxBytes?: number): Snapshot | undefined {
    const tip = readCache<Tip | null>(this.paths.tip);
    if (!tip || !isUsable(this.project, tip)) return undefined;
    const part = this.restore(tip.saved, Object.keys(tip.settled));
    const changed = part.update({ recheck: RECHECKED_SEGMENTS, maxBytes });
    if (!standsForWhole(tip, part)) return undefined;
    if (changed) {
      this.saveFolds(part);
      writeCache(this.paths.tip, { ...tip, saved: part.save() });
    }
    return part;
  }

  private fromWhole(maxBytes?: number): Snapshot {
    const whole = this.load();
    if (whole.update({ recheck: RECHECKED_SEGMENTS, maxBytes })) this.save(whole);
    else this.saveTip(whole);
    return whole;
  }

  private saveTip(snapshot: Snapshot): void {
    writeCache(this.paths.tip, tipOf(this.project, snapshot.save(), snapshot.listedMs) ?? null);
  }

  private saveFolds(snapshot: Snapshot): void {
    const { folds } = this.paths;
    try {
      const unused = new Set(namesIn(folds));
      const unsaved = snapshot.latestEntries().filter(({ digest }) => !unused.delete(digest));
      for (const { digest, fold } of snapshot.foldsOf(unsaved)) writeCache(join(folds, digest), fold.folded);
      for (const name of unused) rmSync(join(folds, name), { force: true });
    } catch {
      // A cache that cannot be changed stays as it is.
    }
  }
}
