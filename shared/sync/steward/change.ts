import type { Reach } from '../../base/paths/file-kinds.ts';
import { pluralize } from '../../base/text/format.ts';
import { isComment, LIST_MARKER } from '../../base/text/markdown.ts';
import type { ValueChange, WordingDifference } from '../../base/text/wording.ts';
import type { SizeUnit } from '../../runtimes/common/boot/boot.ts';
import type { HoldCause } from '../merge/held-changes.ts';
import type { ChangeFlag, FlagEvidence } from './flag.ts';

/** A wipe is live on the agent's disk like any other change, so the inbox does not show it as held. */
export type HeldReason = Exclude<HoldCause, 'wiped'>;

export const CHANGE_KINDS = ['edit', 'move', 'create', 'delete', 'rename'] as const;

/** One reviewable difference between a workspace and what is approved. */
export interface Change {
  /** Stays the same while the change's text does. Identical changes under one heading share an id. */
  readonly id: string;
  readonly agent: string;
  readonly path: string;
  readonly kind: (typeof CHANGE_KINDS)[number];
  readonly renamedFrom?: string;
  /** For a move between two files: the path that lost the text, and the path that got it. */
  readonly movedFrom?: string;
  readonly movedTo?: string;
  readonly heading: string;
  /** Only the lines that differ, without endings. A new or removed heading is in the first change under it. */
  readonly removed: readonly string[];
  readonly added: readonly string[];
  /** A held change is kept for review, but is not on the agent's disk. */
  readonly held: boolean;
  readonly heldBecause?: HeldReason;
  /** Whether accepting it changes a file that every agent gets. */
  readonly shared: boolean;
}

/** What a change alters. `order` is a move within its file, and `file` is a move to another file or a rename. */
export interface ChangeDifference {
  readonly difference: WordingDifference['difference'] | 'order' | 'file';
  /** For `numbers`: each number, date or time that differs. */
  readonly values?: readonly ValueChange[] | undefined;
}

/** A change with the extra information that helps to decide on it. */
export interface AnnotatedChange extends Change, ChangeDifference {
  /** Whether it has nothing new to read, so that its card only counts it. */
  readonly collapsed: boolean;
  readonly reach: Reach;
  /** Whether it edits, moves or adds to a pinned line or section. */
  readonly pinned: boolean;
  /** Riskiest first. */
  readonly flags: readonly ChangeFlag[];
  readonly evidence: readonly FlagEvidence[];
  /** How much the change makes the file grow, and whether that file is loaded at boot. */
  readonly size: { readonly delta: number; readonly unit: SizeUnit; readonly loads: boolean };
  /** The run of new entries that it is part of, such as the notes that a nightly job added to memory. */
  readonly block?: { readonly id: string; readonly title: string } | undefined;
  /** When its machine first reported it. */
  readonly since?: string | undefined;
}

export const HELD_REASON_LABELS: Record<HeldReason, string> = {
  conflict: 'you changed or rejected the same text. The agent gets your version, and its own version is kept here.',
  deleted: 'you deleted this file while the agent had undecided lines in it.',
  locked: 'this file is locked, so the agent’s edit was undone.',
  block: 'Steward generates the boot block, so an edit inside it can only be dismissed.',
  rejoined: 'the agent’s machine joined again, and its workspace does not have this undecided text.',
  dispute: 'two of your computers decided it differently. The stricter decision applies until you decide here.',
  clash: 'a file and a folder cannot have the same name, and the approved one was restored.',
  undone: 'you undid a decision that had already been deployed.',
};

const MAX_SUMMARY_LENGTH = 200;

/** Describes a change in one line. */
export function summarizeChange({ kind, added, removed, renamedFrom, movedTo, heading }: Change): string {
  const getFirstLine = (lines: readonly string[]): string =>
    (lines.find((line) => !isComment(line) && line !== heading) ?? lines[0] ?? '')
      .replace(LIST_MARKER, '')
      .slice(0, MAX_SUMMARY_LENGTH);
  if (movedTo !== undefined) return `Moved to ${movedTo}: ${getFirstLine(removed)}`;
  if (kind === 'rename') return `Renamed from ${renamedFrom}`;
  if (kind === 'delete') return `Deleted, with its ${pluralize(removed.length, 'line')}`;
  if (kind === 'create') return `New file with ${pluralize(added.length, 'line')}`;
  if (kind === 'move') return `Moved: ${getFirstLine(added)}`;
  if (added.length === 0) return `− ${getFirstLine(removed)}`;
  return removed.length === 0 ? `+ ${getFirstLine(added)}` : `→ ${getFirstLine(added)}`;
}
