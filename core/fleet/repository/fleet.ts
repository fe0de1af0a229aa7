import path from 'node:path';
import { StewardError } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { withEdits, type Edits, type Files } from '../../../shared/base/paths/files.ts';
import { CONFIG_FILE, isContentFile, isFleetFile } from '../../../shared/base/paths/fleet-layout.ts';
import type { ReportedSecret } from '../../../shared/documents/secrets/secret.ts';
import { parseConfig, type FleetConfig } from '../../../shared/sync/fleet/config.ts';
import type { FleetFiles } from '../../../shared/sync/fleet/render.ts';
import { findFleetPathClash } from '../../../shared/sync/protocol/path-clashes.ts';
import { listEnrollments } from '../../agent/workspace/workspace-state.ts';
import type { Context } from '../../platform/context.ts';
import { decodeText, encodeText } from '../../platform/disk/codec.ts';
import { catchProblem } from '../../platform/disk/errors.ts';
import {
  checkWritable,
  createPathClashError,
  readText,
  removeFile,
  requireFolder,
} from '../../platform/disk/folder.ts';
import { isFleet } from '../../platform/disk/is-fleet.ts';
import { withLock } from '../../platform/disk/lock.ts';
import { readListedFiles, scanFolder, type ScanScope } from '../../platform/disk/scan.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { clearGitLocks } from '../../platform/git/lock-file.ts';
import { GitStore } from '../../platform/git/store.ts';
import { formatCommitMessage } from './actions.ts';
import { checkRepository, commitFiles, finishInterruptedAction, type CommitOptions } from './commit.ts';
import { getLocalFile, openFleetStore } from './git-folder.ts';
import { readJournal, withJournal, type FleetJournal } from './journal.ts';

export const FLEET_SCOPE: ScanScope = {
  enters: (folder) => /^(?:shared|agents|\.steward)\/(?:[^./][^/]*\/)*$/.test(folder),
  includes: isFleetFile,
  maxFiles: LIMITS.fleetFiles,
};

function readFleetFiles(root: string): Files {
  const { paths, skippedFolders } = scanFolder(root, FLEET_SCOPE);
  const { files, skipReasons } = readListedFiles(root, paths, LIMITS.fleetBytes);
  // A skipped file would be deployed as a deletion. Read it again, which throws an error with the cause.
  for (const [file, skipReason] of Object.entries(skipReasons)) if (skipReason !== 'hard-link') readText(root, file);
  const [folder] = Object.keys(skippedFolders);
  if (folder) {
    throw new StewardError(
      'refused',
      `${path.join(root, folder)} is a symbolic link, or cannot be read.`,
      'A fleet can contain only ordinary, readable files and folders. Replace it with one of those.',
    );
  }
  return files;
}

export function resolveFleetFolder(folder: string, context?: Context): string {
  const root = requireFolder(folder);
  if (isFleet(root)) return root;
  const linkedTo = context && listEnrollments(context).find(({ workspace }) => workspace === root)?.fleet;
  throw new StewardError(
    'missing',
    `${root} is not a fleet: it has no ${CONFIG_FILE}.`,
    linkedTo
      ? `This workspace is linked to the fleet in ${linkedTo}. Run this there, or pass --fleet.`
      : 'Run this in the fleet’s folder, or pass --fleet. To create a fleet, run `steward init FOLDER`.',
  );
}

/** The steward's folder and its repository. Whatever is on disk counts as approved, no matter how it was edited. */
export class Fleet implements FleetFiles {
  readonly store: GitStore;
  files: Files;
  config: FleetConfig;
  /** The edits made with `write`. The next commit writes them to disk. */
  pendingWrites: FleetJournal['files'] = {};
  /** For each file that was left out of the last commit, the secrets that caused it. */
  withheldSecrets: ReadonlyMap<string, readonly ReportedSecret[]> = new Map();
  /** Texts that are already on the remote. Anything in them that looks like a secret does not block a commit. */
  readonly publishedTexts: string[] = [];

  private constructor(
    readonly context: Context,
    readonly root: string,
  ) {
    this.store = openFleetStore(root);
    this.files = withJournal(readFleetFiles(root), readJournal(root));
    this.config = parseConfig(this.configText);
  }

  static read(context: Context, folder: string): Fleet {
    return new Fleet(context, resolveFleetFolder(folder, context));
  }

  /** Runs `work` under the fleet's lock, so that nothing else writes to it, in this process or another. */
  static async edit<T>(context: Context, folder: string, work: (fleet: Fleet) => Promise<T>): Promise<T> {
    const root = resolveFleetFolder(folder, context);
    parseConfig(readText(root, CONFIG_FILE) ?? '');
    await checkRepository(openFleetStore(root));
    return withLock(
      getLocalFile(root, 'lock'),
      async () => {
        await finishInterruptedAction({ context, root, store: openFleetStore(root) });
        const fleet = new Fleet(context, root);
        const result = await work(fleet);
        if (Object.keys(fleet.pendingWrites).length > 0) await fleet.commit();
        return result;
      },
      () => {
        clearGitLocks(openFleetStore(root).gitdir);
        for (const stray of scanFolder(root, FLEET_SCOPE).temporaryFiles) removeFile(root, stray);
      },
    );
  }

  get blockModes(): FleetConfig['boot'] {
    return this.config.boot;
  }

  get configText(): string {
    return this.files[CONFIG_FILE] ?? '';
  }

  get name(): string {
    return this.config.name ?? path.basename(this.root);
  }

  /** Commits the files, if they differ from the last commit. Returns the tip of main. */
  async commit(message = 'Record edits made outside Steward', options: CommitOptions = {}): Promise<Oid> {
    try {
      return await commitFiles(this, message, options);
    } catch (error) {
      // A caller that continues must see the real state of the fleet, with either all of this action or none of it.
      this.files = withJournal(readFleetFiles(this.root), readJournal(this.root));
      this.config = parseConfig(this.configText);
      await catchProblem(() => finishInterruptedAction(this));
      throw error;
    } finally {
      this.pendingWrites = {};
    }
  }

  /** Edits `files` in memory. The next commit writes all edits to disk together. */
  write(edits: Edits): void {
    const config = edits[CONFIG_FILE] ? parseConfig(edits[CONFIG_FILE]) : this.config;
    const next = withEdits(this.files, edits);
    const isBeingDeleted = (file: string): boolean =>
      !(file in next) && (file in this.files || file in this.pendingWrites);
    for (const [file, text] of Object.entries(edits)) {
      if (text === null) continue;
      const clashingFile =
        isContentFile(file) && !(file in this.files) && findFleetPathClash(next, Object.keys(config.agents), file);
      if (clashingFile) throw createPathClashError(file, clashingFile);
      checkWritable(this.root, file, text, isBeingDeleted);
    }
    const storedTexts: Record<string, string | null> = {};
    for (const [file, text] of Object.entries(edits)) {
      const { before } = this.pendingWrites[file] ?? { before: this.files[file] ?? null };
      const after = (storedTexts[file] = text === null ? null : decodeText(encodeText(text)));
      if (after === before) delete this.pendingWrites[file];
      else this.pendingWrites[file] = { before, after };
    }
    this.files = withEdits(this.files, storedTexts);
    this.config = config;
  }

  /** Makes a commit that contains only these edits, so that it can be undone separately. */
  async commitEdits(edits: Edits, message: string): Promise<void> {
    await this.commit();
    this.write(edits);
    await this.commit(message);
  }

  /** Like `commitEdits`, for the user's own edits, which `steward undo` offers to undo. */
  commitUndoable(edits: Edits, subject: string): Promise<void> {
    return this.commitEdits(edits, formatCommitMessage(subject, 'edit'));
  }
}
