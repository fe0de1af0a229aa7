import type { Wipe } from '../../sync/merge/wipe.ts';

/** What one version did to one file. */
export interface Touch {
  readonly path: string;
  readonly kind: 'create' | 'edit' | 'delete' | 'rename';
  readonly renamedFrom?: string | undefined;
  /** Lines, not counting those that only moved. */
  readonly added: number;
  readonly removed: number;
  /** Of the file afterwards, in the unit that was asked for. */
  readonly size: number;
  /** The version that had the file as it was before. */
  readonly previous?: string | undefined;
  readonly wipe?: Wipe | undefined;
}

/** Who made a version, and how. Git's author cannot tell an agent from a person, so `agents` comes from Steward's decisions alone. */
export interface Origin {
  readonly by: string;
  readonly agents: readonly string[];
}

export interface Version extends Origin {
  readonly id: string;
  readonly time: string;
  readonly subject: string;
  /** Set if it is a snapshot from this agent's machine, and no approved version. */
  readonly machine?: string | undefined;
  readonly files: readonly Touch[];
}

/** What the steward did that made no version: it changed none of the files in view. */
export interface Deed {
  readonly kind: 'deployment' | 'decision';
  readonly time: string;
  readonly agents: readonly string[];
  readonly title: string;
  readonly subject: string;
  /** What was decided on, or what the deployment was forced past. */
  readonly detail: readonly string[];
}

/** Newest first. Versions know only their second, and a deployment follows what it carries. */
export const timelineOf = (versions: readonly Version[], deeds: readonly Deed[]): (Version | Deed)[] => {
  const [left, timeline] = [[...deeds], [] as (Version | Deed)[]];
  for (const version of versions) {
    const older = left.findIndex(({ time }) => time < version.time);
    timeline.push(...left.splice(0, older === -1 ? left.length : older), version);
  }
  return [...timeline, ...left];
};

export const shortId = (id: string): string => id.slice(0, 10);

/** In place of a version: the file as it is on disk. */
export const NOW = 'now';
