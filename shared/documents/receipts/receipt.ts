// A receipt compares a real prompt with the preview of a deployment. It contains sizes and hashes, but no text.
import { z } from 'zod';
import { SESSION_KINDS, SESSION_LABELS } from '../../base/sessions.ts';
import { formatNumber, formatShortList } from '../../base/text/format.ts';

/** Null for a missing file. The hash is keyed with the machine's key, so that the text cannot be guessed from it. */
const fileDigestSchema = z.object({ size: z.number(), hash: z.string() }).nullable();

export const receiptSchema = z.object({
  time: z.iso.datetime(),
  deployment: z.number(),
  /** Whether the whole deployment was on disk, and this session kind loads every file. Only then can a match confirm it. */
  isWhole: z.boolean(),
  session: z.enum(SESSION_KINDS),
  /** `stale` means that the session still uses what it read when it started. */
  verdict: z.enum(['matches', 'differs', 'stale']),
  /** The runtime's config has changed since the deployment was applied. */
  limitsMoved: z.boolean(),
  files: z.array(z.object({ name: z.string(), preview: fileDigestSchema, real: fileDigestSchema })),
});
export type Receipt = z.infer<typeof receiptSchema>;

export const getDifferingFiles = ({ files }: Pick<Receipt, 'files'>): Receipt['files'] =>
  files.filter(({ preview, real }) => preview?.hash !== real?.hash);

function describeDifference({ name, preview, real }: Receipt['files'][number]): string {
  if (!real) return `${name} is missing`;
  if (!preview) return `${name} is loaded unexpectedly`;
  return real.size === preview.size
    ? `${name} has different text`
    : `${name} has ${formatNumber(real.size)} characters instead of ${formatNumber(preview.size)}`;
}

export const describeReceipt = (receipt: Receipt): string =>
  `${SESSION_LABELS[receipt.session]}: ${
    receipt.verdict === 'matches'
      ? 'the real prompt matches the preview'
      : `the real prompt differs from the preview of deployment ${receipt.deployment}. In it, ${formatShortList(getDifferingFiles(receipt).map(describeDifference))}`
  }.`;

/** A deployment is confirmed only if all of its receipts match. */
export function findConfirmingReceipt(receipts: readonly Receipt[], deployment: number): Receipt | undefined {
  const relevant = receipts.filter((receipt) => receipt.deployment === deployment);
  return relevant.every(({ verdict }) => verdict === 'matches') ? relevant.find(({ isWhole }) => isWhole) : undefined;
}
