// The secrets in one workspace's files, by their masks. Sync masks them as it reads the disk and puts them back as it
// writes, so the merge, the snapshots and the steward only ever see masks.
import { z } from 'zod';
import { sure } from '../../../shared/base/errors.ts';
import { pickFiles, type Files } from '../../../shared/base/paths/paths.ts';
import { lineAt, unite } from '../../../shared/base/text/lines.ts';
import {
  isDistinctive,
  MASK,
  maskFor,
  MASKS,
  placesOf,
  type Finding,
  type Secret,
} from '../../../shared/documents/secrets/secret.ts';
import { formerMasks, masksIn } from '../../../shared/sync/protocol/masks.ts';
import { orNothing } from '../../platform/disk/errors.ts';
import { format, keepRecord, readRecord } from '../../platform/disk/json.ts';
import { MOST_TOLD, type Sieve } from '../../platform/secrets/files.ts';
import { mapStrings } from '../../platform/secrets/scan.ts';
import type { Membership } from '../workspace/membership.ts';

/** One with no kind is no secret: it is a mask that stands on disk as text, and must be written back as that. */
const entrySchema = z.object({ value: z.string(), kind: z.string().optional() });
type Entry = z.infer<typeof entrySchema>;
const vaultSchema = z.object({ format, masks: z.record(z.string(), entrySchema) });

export class Vault {
  readonly #file: string;
  readonly #entries: Map<string, Entry>;

  constructor(membership: Membership) {
    this.#file = membership.file('secrets.json');
    // A damaged one is filled again from the files.
    this.#entries = new Map(Object.entries(orNothing(() => readRecord(vaultSchema, this.#file))?.masks ?? {}));
  }

  readonly has = (mask: string): boolean => this.#entries.has(mask);

  /** The text as it is on disk. */
  readonly restore = (text: string): string => text.replace(MASKS, (mask) => this.#entries.get(mask)?.value ?? mask);

  /** Every string in a value, with the masks of false alarms replaced by what they stood for. */
  withoutFalseAlarms<T>(value: T, sieve: Sieve): T {
    const cleared = new Map([...this.#entries].filter(([, entry]) => entry.kind && sieve.passes(entry)));
    if (cleared.size === 0) return value;
    return mapStrings(value, (text) => text.replace(MASKS, (mask) => cleared.get(mask)?.value ?? mask));
  }

  /** Masks what was found, and any secret that is known already, since the label that identified it may be gone. */
  #masker(sieve: Sieve): (text: string, findings?: readonly Finding[]) => string {
    const masks = new Map([...this.#entries].map(([mask, { value }]) => [value, mask]));
    const known = [...this.#entries.values()].filter(
      (entry) => entry.kind && isDistinctive(entry.value) && !sieve.passes(entry),
    );
    return (text, findings = []) => {
      const secrets = [
        ...findings,
        ...known.flatMap(({ value, kind }) => placesOf(value, text).map((range) => ({ ...range, kind }))),
      ];
      const literals = masksIn(text).flatMap((mask) => (this.has(mask) ? placesOf(mask, text) : []));
      let [result, at] = ['', 0];
      for (const { from, to } of unite([...secrets, ...literals])) {
        const value = text.slice(from, to);
        const mask = masks.get(value) ?? maskFor(sieve.idOf(value));
        if (!this.has(mask))
          this.#entries.set(mask, { value, kind: secrets.find((each) => each.from >= from && each.from < to)?.kind });
        result += text.slice(at, from) + mask;
        at = to;
      }
      return result + text.slice(at);
    };
  }

  /** A text that `isSynced` already needs no second scan. The `earlier` files may have another machine's masks. */
  async mask(
    files: Files,
    sieve: Sieve,
    isSynced: (name: string, text: string) => boolean,
    earlier: Files,
  ): Promise<Files> {
    const old = new Set(this.#entries.keys());
    const withKnown = this.#masker(sieve);
    const masked: Record<string, string> = {};
    const findings = new Map<string, readonly Finding[]>();
    for (const [name, text] of Object.entries(files)) {
      masked[name] = !text.includes(MASK) && isSynced(name, text) ? text : withKnown(text);
      if (!isSynced(name, masked[name])) findings.set(name, await sieve.findingsIn(text));
    }
    // Two passes, since a secret that is labelled in one file can appear without a label in another.
    for (const [name, found] of findings) withKnown(files[name] ?? '', found);
    const withAll = this.#masker(sieve);
    for (const [name, found] of findings) masked[name] = withAll(files[name] ?? '', found);

    const former = formerMasks(
      earlier,
      pickFiles(masked, (name) => findings.has(name)),
      (mask) => !this.has(mask),
      (mask) => this.has(mask) && !old.has(mask),
    );
    for (const [mask, was] of former) {
      this.#entries.set(was, sure(this.#entries.get(mask)));
      this.#entries.delete(mask);
    }
    for (const name of former.size > 0 ? findings.keys() : [])
      masked[name] = sure(masked[name]).replace(MASKS, (mask) => former.get(mask) ?? mask);
    return masked;
  }

  /** The report on the secrets in masked files. Lines are counted as they are on disk. */
  secretsIn(files: Files, sieve: Sieve): Secret[] {
    return Object.keys(this.#entries.size > 0 ? files : {})
      .toSorted()
      .flatMap((path) => {
        const text = sure(files[path]);
        return [...text.matchAll(MASKS)].slice(0, MOST_TOLD).flatMap(({ 0: mask, index }) => {
          const { value = '', kind } = this.#entries.get(mask) ?? {};
          const above = this.restore(text.slice(0, index));
          return kind ? { id: sieve.idOf(value), path, line: lineAt(above, above.length), kind } : [];
        });
      });
  }

  /** Forgets the secrets whose masks are in nothing that `uses` them. A false alarm stays, since a rejection may yet name its mask. */
  forgetUnused(uses: unknown, sieve: Sieve): void {
    if (this.#entries.size === 0) return;
    const used = new Set<string>();
    mapStrings(uses, (text) => (masksIn(text).forEach((mask) => used.add(mask)), text));
    for (const [mask, entry] of this.#entries) if (!used.has(mask) && !sieve.passes(entry)) this.#entries.delete(mask);
  }

  save(): void {
    keepRecord(this.#file, this.#entries.size > 0 ? { masks: Object.fromEntries(this.#entries) } : undefined, 0o600);
  }
}
