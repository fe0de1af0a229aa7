import type { HoldCause } from '../sync/holds.ts';
import type { Span } from '../text/words.ts';

/** One reviewable difference between a workspace and what is approved. */
export interface Change {
  /** It holds while the change's text does. Identical changes under one heading share it. */
  readonly id: string;
  readonly agent: string;
  readonly path: string;
  readonly kind: 'edit' | 'move' | 'create' | 'delete' | 'rename';
  readonly renamedFrom?: string;
  readonly heading: string;
  /** Only the lines that differ, without endings. */
  readonly removed: readonly string[];
  readonly added: readonly string[];
  /** A held change is kept for review, but is not on the agent's disk. */
  readonly held: boolean;
  readonly heldBecause?: HoldCause;
  /** Whether accepting it changes a file that every agent gets. */
  readonly shared: boolean;
  readonly flags: readonly string[];
}

export interface ContextLine {
  /** `pending` is a line of another undecided change; `gap` stands for lines left out. */
  readonly mark: 'same' | 'added' | 'removed' | 'pending' | 'gap';
  readonly spans: readonly Span[];
  /** Its number in the approved file. */
  readonly line?: number;
}

export interface ChangeInContext {
  readonly lines: readonly ContextLine[];
  /** The text to start from when the steward edits the change; absent where it cannot be edited. */
  readonly editable?: string;
}

export const HELD_BECAUSE: Record<HoldCause, string> = {
  conflict: 'you changed the same text, so yours goes to the agent and its version is kept here.',
  deleted: 'you deleted this file while the agent had undecided lines in it.',
  locked: 'this file is locked, so the agent’s edit was put back.',
  block: 'Steward writes the boot block afresh, so an edit inside it can only be dismissed.',
  rejoined: 'its machine joined anew, and the workspace there lacks this undecided text.',
  undone: 'you undid a decision that had already been deployed.',
};
