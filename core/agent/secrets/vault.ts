// Maps each mask to the secret that it replaces. Sync masks secrets when it reads the disk and restores them when it
// writes, so the merge, the snapshots and the steward only ever see masks.
import { z } from 'zod';
import { assertDefined } from '../../../shared/base/errors.ts';
import { pickByKey, type Files } from '../../../shared/base/paths/files.ts';
import { getLineNumber, mergeRanges } from '../../../shared/base/text/lines.ts';
import {
  findOccurrences,
  formatMask,
  isDistinctive,
  MASK,
  MASK_PATTERN,
  type ReportedSecret,
  type SecretMatch,
} from '../../../shared/documents/secrets/secret.ts';
import { findMasks, mapToFormerMasks } from '../../../shared/sync/protocol/masks.ts';
import { formatSchema, tryReadRecord, updateRecord } from '../../platform/disk/json.ts';
import { MAX_SECRETS_PER_FILE, type SecretFilter } from '../../platform/secrets/filter.ts';
import { mapStrings } from '../../platform/secrets/scan.ts';
import type { WorkspaceState } from '../workspace/workspace-state.ts';

/** An entry without a kind is not a secret. It is text on disk that looks like a mask, and must be written back unchanged. */
const entrySchema = z.object({ value: z.string(), kind: z.string().optional() });
type VaultEntry = z.infer<typeof entrySchema>;
const vaultSchema = z.object({ format: formatSchema, masks: z.record(z.string(), entrySchema) });

export class SecretVault {
  readonly #file: string;
  readonly #entries: Map<string, VaultEntry>;

  constructor(workspaceState: WorkspaceState) {
    this.#file = workspaceState.file('secrets.json');
    // If the vault is damaged, it is rebuilt from the workspace's files.
    this.#entries = new Map(Object.entries(tryReadRecord(vaultSchema, this.#file)?.masks ?? {}));
  }

  readonly has = (mask: string): boolean => this.#entries.has(mask);

  /** Replaces each mask with its secret. */
  readonly restore = (text: string): string =>
    text.replace(MASK_PATTERN, (mask) => this.#entries.get(mask)?.value ?? mask);

  /** Replaces the masks of false alarms with their real text, in every string of the value. */
  withoutFalseAlarms<T>(value: T, filter: SecretFilter): T {
    const allowedEntries = new Map([...this.#entries].filter(([, entry]) => entry.kind && filter.isAllowed(entry)));
    if (allowedEntries.size === 0) return value;
    return mapStrings(value, (text) => text.replace(MASK_PATTERN, (mask) => allowedEntries.get(mask)?.value ?? mask));
  }

  /** Masks the findings and all known secrets, because the label that once identified a secret, such as "password:", may be gone. */
  #createMasker(filter: SecretFilter): (text: string, findings?: readonly SecretMatch[]) => string {
    const masks = new Map([...this.#entries].map(([mask, { value }]) => [value, mask]));
    const knownSecrets = [...this.#entries.values()].filter(
      (entry) => entry.kind && isDistinctive(entry.value) && !filter.isAllowed(entry),
    );
    return (text, findings = []) => {
      const secrets = [
        ...findings,
        ...knownSecrets.flatMap(({ value, kind }) => findOccurrences(value, text).map((range) => ({ ...range, kind }))),
      ];
      const literals = findMasks(text).flatMap((mask) => (this.has(mask) ? findOccurrences(mask, text) : []));
      let [result, at] = ['', 0];
      for (const { from, to } of mergeRanges([...secrets, ...literals])) {
        const value = text.slice(from, to);
        const mask = masks.get(value) ?? formatMask(filter.getId(value));
        if (!this.has(mask))
          this.#entries.set(mask, { value, kind: secrets.find((each) => each.from >= from && each.from < to)?.kind });
        result += text.slice(at, from) + mask;
        at = to;
      }
      return result + text.slice(at);
    };
  }

  /** Skips the scan of a text that `isSynced`. `earlierFiles` may contain another machine's masks, which are reused. */
  async mask(
    files: Files,
    filter: SecretFilter,
    isSynced: (name: string, text: string) => boolean,
    earlierFiles: Files,
  ): Promise<Files> {
    const oldMasks = new Set(this.#entries.keys());
    const maskKnown = this.#createMasker(filter);
    const masked: Record<string, string> = {};
    const findings = new Map<string, readonly SecretMatch[]>();
    for (const [name, text] of Object.entries(files)) {
      masked[name] = !text.includes(MASK) && isSynced(name, text) ? text : maskKnown(text);
      if (!isSynced(name, masked[name])) findings.set(name, await filter.scanText(text));
    }
    // Mask twice, since a secret that is labelled in one file can appear without a label in another.
    for (const [name, matches] of findings) maskKnown(files[name] ?? '', matches);
    const maskAll = this.#createMasker(filter);
    for (const [name, matches] of findings) masked[name] = maskAll(files[name] ?? '', matches);

    const formerMasks = mapToFormerMasks(
      earlierFiles,
      pickByKey(masked, (name) => findings.has(name)),
      (mask) => !this.has(mask),
      (mask) => this.has(mask) && !oldMasks.has(mask),
    );
    for (const [mask, formerMask] of formerMasks) {
      this.#entries.set(formerMask, assertDefined(this.#entries.get(mask)));
      this.#entries.delete(mask);
    }
    for (const name of formerMasks.size > 0 ? findings.keys() : [])
      masked[name] = assertDefined(masked[name]).replace(MASK_PATTERN, (mask) => formerMasks.get(mask) ?? mask);
    return masked;
  }

  /** Lists the secrets in masked files, with their line numbers on disk. */
  listSecrets(files: Files, filter: SecretFilter): ReportedSecret[] {
    return Object.keys(this.#entries.size > 0 ? files : {})
      .toSorted()
      .flatMap((path) => {
        const text = assertDefined(files[path]);
        return [...text.matchAll(MASK_PATTERN)].slice(0, MAX_SECRETS_PER_FILE).flatMap(({ 0: mask, index }) => {
          const { value = '', kind } = this.#entries.get(mask) ?? {};
          const textBefore = this.restore(text.slice(0, index));
          const line = getLineNumber(textBefore, textBefore.length);
          return kind ? { id: filter.getId(value), path, line, kind } : [];
        });
      });
  }

  /** Forgets each secret whose mask is not in `uses`. Keeps false alarms, because a rejection may still contain their masks. */
  forgetUnused(uses: unknown, filter: SecretFilter): void {
    if (this.#entries.size === 0) return;
    const used = new Set<string>();
    mapStrings(uses, (text) => (findMasks(text).forEach((mask) => used.add(mask)), text));
    for (const [mask, entry] of this.#entries)
      if (!used.has(mask) && !filter.isAllowed(entry)) this.#entries.delete(mask);
  }

  save(): void {
    updateRecord(this.#file, this.#entries.size > 0 ? { masks: Object.fromEntries(this.#entries) } : undefined, 0o600);
  }
}
