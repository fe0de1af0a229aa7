// The stages of a sync pass that mask secrets and restore them.
import { memoize } from '../../../shared/base/memoize.ts';
import { pickByKey, withEdits, type Files } from '../../../shared/base/paths/files.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import type { ReportedSecret } from '../../../shared/documents/secrets/secret.ts';
import { withoutBlock } from '../../../shared/sync/boot-block/block-region.ts';
import { findFilesLosingSecrets, holdLinesWithLostSecrets } from '../../../shared/sync/protocol/masks.ts';
import { getDiskState, type DiskState, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { saveReplacedCopy } from '../../platform/disk/replaced.ts';
import { SecretFilter } from '../../platform/secrets/filter.ts';
import { mapStrings, maskSecrets } from '../../platform/secrets/scan.ts';
import type { PassReading, SyncPass } from '../workspace/round.ts';
import { SecretVault } from './vault.ts';

export class PassSecrets {
  readonly #vault: SecretVault;
  readonly #filter: SecretFilter;
  #secretsInNames: ReportedSecret[] = [];

  constructor(private readonly pass: SyncPass) {
    const { workspaceState, last, due } = pass;
    const { key } = workspaceState;
    const sets = [last.files, withEdits({}, last.found), ...due.map(({ approved }) => approved)];
    this.#vault = new SecretVault(workspaceState);
    this.#filter = new SecretFilter(
      // An id is signed with the machine's key, so that no password can be guessed from it.
      memoize((value: string) => shortHash(key.sign(`secret\n${value}`))),
      (due.at(-1) ?? last.rules).falseAlarms,
      () => sets.flatMap((files) => Object.values(files)),
    );
  }

  /** The pass, with the real text in place of each mask that the steward has called a false alarm. */
  revealFalseAlarms(): SyncPass {
    const { last, due } = this.pass;
    return { ...this.pass, ...this.#vault.withoutFalseAlarms({ last, due }, this.#filter) };
  }

  /** Leaves out each file with a secret in its name. Scans only the files that differ from the last snapshot. */
  async maskFiles(reading: PassReading): Promise<PassReading> {
    const last = getDiskState(reading.before);
    const isSynced = (name: string, text: string): boolean => {
      if (text === last.files[name]) return true;
      const parts = withoutBlock(text, last.block);
      return parts.text === last.files[name] && parts.block === last.block;
    };
    const newNames = reading.names.filter((name) => !(name in last.files));
    const secretsByName = await this.#filter.scanFiles(Object.fromEntries(newNames.map((name) => [name, ''])));
    this.#secretsInNames = [...secretsByName.values()].flat();
    const files = pickByKey(reading.files, (name) => !secretsByName.has(name));
    const earlierFiles = { ...this.pass.predecessor?.snapshot.files, ...reading.before.files, ...last.files };
    return { ...reading, files: await this.#vault.mask(files, this.#filter, isSynced, earlierFiles) };
  }

  holdLostSecrets(snapshot: Snapshot): Snapshot {
    const approved = Object.values(this.pass.due.at(-1)?.approved ?? {});
    const isLost = (mask: string): boolean => !this.#vault.has(mask) && !approved.some((text) => text.includes(mask));
    return holdLinesWithLostSecrets(snapshot, isLost, this.pass.origin);
  }

  readonly restore = <T>(value: T): T => mapStrings(value, this.#vault.restore);

  /** Saves the vault, and a copy of each file that is about to lose a secret, since no snapshot has its real text. */
  save(unmasked: PassReading, { before, files }: PassReading, disk: DiskState, next: Snapshot): void {
    const { context, workspaceState, profile, last } = this.pass;
    this.#vault.forgetUnused([last, next, files], this.#filter);
    this.#vault.save();
    for (const file of findFilesLosingSecrets(before, next, profile.blockFile)) {
      const text = unmasked.files[file] ?? this.restore(disk.files[file] ?? '');
      saveReplacedCopy(context, workspaceState.workspace, file, text);
    }
  }

  /** Lists the secrets that are in the masked files `onDisk`, and masks the parts of the snapshot that are not files. */
  async maskSnapshot(snapshot: Snapshot, onDisk: Files): Promise<Snapshot> {
    const { machine, faults, skipped, setAside } = snapshot;
    const secrets = [...this.#secretsInNames, ...this.#vault.listSecrets(onDisk, this.#filter)];
    const masked = await maskSecrets({ machine, faults, skipped, setAside }, this.#filter.isAllowed);
    return { ...snapshot, ...masked, secrets };
  }
}
