// What became of a deployment in a real prompt. A receipt holds sizes and hashes, and no text.
import { z } from 'zod';
import { named, number } from '../../base/text/wording.ts';
import { SESSION_NAMES, SESSIONS } from '../../runtimes/common/boot/boot.ts';

/** Null for a file that is not there. The hash is signed with the machine's key, so that no text can be guessed from it. */
const sideSchema = z.object({ size: z.number(), hash: z.string() }).nullable();

export const receiptSchema = z.object({
  time: z.iso.datetime(),
  deployment: z.number(),
  /** Whether all of it was on disk then, and this kind of session loads all that any does. Only such a match confirms it. */
  isWhole: z.boolean(),
  session: z.enum(SESSIONS),
  /** `stale`: the session holds on to what it read when it began. */
  verdict: z.enum(['matches', 'differs', 'stale']),
  /** The runtime's config is no longer as it was when the deployment arrived. */
  limitsMoved: z.boolean(),
  files: z.array(z.object({ name: z.string(), preview: sideSchema, real: sideSchema })),
});
export type Receipt = z.infer<typeof receiptSchema>;

export const differingIn = ({ files }: Pick<Receipt, 'files'>): Receipt['files'] =>
  files.filter(({ preview, real }) => preview?.hash !== real?.hash);

function differenceNote({ name, preview, real }: Receipt['files'][number]): string {
  if (!real) return `${name} is missing`;
  if (!preview) return `${name} is there unforeseen`;
  return real.size === preview.size
    ? `${name} has another text`
    : `${name} has ${number(real.size)} characters in place of ${number(preview.size)}`;
}

export const receiptNote = (receipt: Receipt): string =>
  `${SESSION_NAMES[receipt.session]}: ${
    receipt.verdict === 'matches'
      ? 'the real prompt is as previewed'
      : `the real prompt is not the preview of deployment ${receipt.deployment}. In it, ${named(differingIn(receipt).map(differenceNote))}`
  }.`;

/** The receipt that confirms a deployment, unless another speaks against it. */
export function confirmationOf(receipts: readonly Receipt[], deployment: number): Receipt | undefined {
  const own = receipts.filter((receipt) => receipt.deployment === deployment);
  return own.every(({ verdict }) => verdict === 'matches') ? own.find(({ isWhole }) => isWhole) : undefined;
}
