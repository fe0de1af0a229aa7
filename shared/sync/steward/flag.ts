import type { MarkedSpan } from '../../base/text/words.ts';

/** Riskiest first. */
export const CHANGE_FLAGS = [
  'wipe',
  'secret',
  'evicts-pin',
  'changes-pin',
  'hidden-text',
  'payment',
  'instruction',
  'conflict-marker',
  'rejected-before',
  'contradiction',
  'duplicate',
] as const;
export type ChangeFlag = (typeof CHANGE_FLAGS)[number];

export const FLAG_LABELS: Record<ChangeFlag, { readonly label: string; readonly title: string }> = {
  wipe: { label: 'Wipe', title: 'Much of this file is gone' },
  secret: { label: 'Secret', title: 'It contains a secret, which is masked here' },
  'evicts-pin': { label: 'Breaks a pin', title: 'A pinned line or section no longer reaches the prompt' },
  'changes-pin': { label: 'Changes a pin', title: 'It changes a pinned line or section, or the text around it' },
  'hidden-text': { label: 'Hidden text', title: 'It contains text that a model reads, but you would not see' },
  payment: { label: 'Payment details', title: 'It says where money should go' },
  instruction: { label: 'Instruction', title: 'It gives an instruction or weakens a rule' },
  'conflict-marker': { label: 'Conflict marker', title: 'It contains a marker from an unfinished merge' },
  'rejected-before': { label: 'Rejected before', title: 'You rejected this before' },
  contradiction: { label: 'Contradiction', title: 'It may contradict an approved line' },
  duplicate: { label: 'Duplicate', title: 'An approved line may already say this' },
};

/** Why a change has a flag. */
export interface FlagEvidence {
  readonly flag: ChangeFlag;
  /** A sentence. */
  readonly reason: string;
  /** The text that caused the flag, with the relevant part marked. */
  readonly quote?: readonly MarkedSpan[] | undefined;
  /** Where the quote is from, if it is not from the change itself. */
  readonly path?: string | undefined;
  readonly line?: number | undefined;
}
