import fs from 'node:fs';
import path from 'node:path';
import { StewardError } from '../../shared/errors.ts';
import { withEdits, type Edits, type Files } from '../../shared/files/paths.ts';
import { parseConfig, type FleetConfig } from '../../shared/fleet/config.ts';
import { CONFIG_FILE, isFleetFile } from '../../shared/fleet/layout.ts';
import type { FleetFiles } from '../../shared/fleet/render.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Context } from '../context.ts';
import { decode, encode } from '../disk/codec.ts';
import { checkWritable, existingFolder, readText, replaceText } from '../disk/folder.ts';
import { withLock } from '../disk/lock.ts';
import { list, read, type Scope } from '../disk/scan.ts';
import { clearGitLocks } from '../git/lock-file.ts';
import { Store, type Oid } from '../git/store.ts';
import { checkRepository, commitFiles } from './commit.ts';

export const isFleet = (folder: string): boolean => fs.existsSync(path.join(folder, CONFIG_FILE));

export const FLEET_SCOPE: Scope = {
  enters: (folder) => /^(?:shared|agents|\.steward)\/(?:[^./][^/]*\/)*$/.test(folder),
  includes: isFleetFile,
  mostFiles: LIMITS.fleetFiles,
};

function readFleetFiles(root: string): Files {
  const { paths, closed } = list(root, FLEET_SCOPE);
  const { files, oddities } = read(root, paths, LIMITS.fleetBytes);
  // Passing over a file would deploy as its deletion. Reading it by itself throws the cause.
  for (const [file, oddity] of Object.entries(oddities)) if (oddity !== 'hard-link') readText(root, file);
  const [folder] = Object.keys(closed);
  if (folder) {
    throw new StewardError(
      'refused',
      `${path.join(root, folder)} is a symbolic link, or cannot be read.`,
      'A fleet holds only real, readable files and folders. Replace it with one.',
    );
  }
  return files;
}

function fleetFolder(folder: string): string {
  const root = existingFolder(folder);
  if (isFleet(root)) return root;
  throw new StewardError(
    'missing',
    `${root} is not a fleet: it has no ${CONFIG_FILE}.`,
    'Run this in the fleet’s folder or give --fleet, or make a fleet with `steward init FOLDER`.',
  );
}

/** The steward's folder and its repository. What is on disk is what is approved, however it was edited. */
export class Fleet implements FleetFiles {
  readonly store: Store;
  files: Files;
  config: FleetConfig;

  private constructor(
    readonly context: Context,
    readonly root: string,
  ) {
    this.store = new Store(path.join(root, '.git'));
    this.files = readFleetFiles(root);
    this.config = parseConfig(this.files[CONFIG_FILE] ?? '');
  }

  static read(context: Context, folder: string): Fleet {
    return new Fleet(context, fleetFolder(folder));
  }

  /** Runs `work` as the fleet's only writer, in this process or any other. */
  static async edit<T>(context: Context, folder: string, work: (fleet: Fleet) => Promise<T>): Promise<T> {
    const root = fleetFolder(folder);
    parseConfig(readText(root, CONFIG_FILE) ?? '');
    const gitdir = path.join(root, '.git');
    await checkRepository(new Store(gitdir));
    return withLock(
      path.join(gitdir, 'steward', 'lock'),
      () => work(new Fleet(context, root)),
      () => clearGitLocks(gitdir),
    );
  }

  get blockModes(): FleetConfig['boot'] {
    return this.config.boot;
  }

  get name(): string {
    return this.config.name ?? path.basename(this.root);
  }

  /** For what belongs to this computer's copy alone, and is never committed. */
  localFile(name: string): string {
    return path.join(this.store.gitdir, 'steward', name);
  }

  /** Commits the files as they are, if that differs from the last commit. Returns the tip of main. */
  commit(message = 'Record edits made outside Steward'): Promise<Oid> {
    return commitFiles(this, message);
  }

  /** Writes files in the order given, each only if it is still as it was read. */
  write(edits: Edits): void {
    const config = edits[CONFIG_FILE] ? parseConfig(edits[CONFIG_FILE]) : this.config;
    const written: Record<string, string | null> = {};
    // What can be known to fail does so before the first write.
    for (const [file, text] of Object.entries(edits)) if (text !== null) checkWritable(this.root, file, text);
    try {
      for (const [file, text] of Object.entries(edits)) {
        replaceText(this.root, file, this.files[file], text ?? undefined);
        written[file] = text === null ? null : decode(encode(text));
      }
    } finally {
      this.files = withEdits(this.files, written);
    }
    this.config = config;
  }

  /** One commit that holds these edits and nothing else, so that it can be undone by itself. */
  async change(edits: Edits, message: string): Promise<void> {
    await this.commit();
    this.write(edits);
    await this.commit(message);
  }
}
