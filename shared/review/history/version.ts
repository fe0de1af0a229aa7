import type { Wipe } from '../../sync/merge/detect-wipe.ts';
import type { VersionOrigin } from './origin.ts';

/** What one version did to one file. */
export interface VersionFile {
  readonly path: string;
  readonly kind: 'create' | 'edit' | 'delete' | 'rename';
  readonly renamedFrom?: string | undefined;
  /** Counts of lines. Lines that only moved are not counted. */
  readonly added: number;
  readonly removed: number;
  /** The file's size afterwards, in the requested unit. */
  readonly size: number;
  /** The version that has the file's previous text. */
  readonly previous?: string | undefined;
  readonly wipe?: Wipe | undefined;
  /** Whether this version of the file is a note, which is recorded and never approved. */
  readonly isNote: boolean;
}

export interface HistoryVersion extends VersionOrigin {
  readonly id: string;
  readonly time: string;
  readonly subject: string;
  /** The agent's name, if this is a snapshot from its machine and not a version of the fleet. */
  readonly machine?: string | undefined;
  readonly files: readonly VersionFile[];
}

/** An action of the steward's that has no version, because it changed none of the files shown. */
export interface AuditEvent {
  readonly kind: 'deployment' | 'decision';
  readonly time: string;
  readonly agents: readonly string[];
  readonly title: string;
  readonly subject: string;
  /** The changes that were decided, or the failed checks that a forced deployment ignored. */
  readonly detail: readonly string[];
}

type TimelineItem = HistoryVersion | AuditEvent;

/** Newest first. Version times are only exact to the second, and a deployment comes after the versions it contains. */
export function buildTimeline(versions: readonly HistoryVersion[], events: readonly AuditEvent[]): TimelineItem[] {
  const remaining = [...events];
  const timeline = versions.flatMap((version) => {
    const older = remaining.findIndex(({ time }) => time < version.time);
    return [...remaining.splice(0, older === -1 ? remaining.length : older), version];
  });
  return [...timeline, ...remaining];
}

export const shortenId = (id: string): string => id.slice(0, 10);

/** Used in place of a version id, for the file as it is on disk. */
export const CURRENT_VERSION = 'now';
