import { plainName } from '../../runtimes/common/boot/host.ts';
import type { Appraised } from '../../sync/steward/change.ts';
import type { Flag } from '../../sync/steward/flag.ts';

/** Selects the changes that match every field that is set. */
export interface Scope {
  readonly agent?: string | undefined;
  readonly file?: string | undefined;
  readonly flag?: Flag | undefined;
  readonly block?: string | undefined;
}

export const isIn = (change: Appraised, { agent, file, flag, block }: Scope): boolean =>
  (agent === undefined || change.agent === agent) &&
  (file === undefined || [change.path, plainName(change.path)].includes(file)) &&
  (flag === undefined || change.flags.includes(flag)) &&
  (block === undefined || change.block?.id === block);

/** A change with one of these flags needs its own decision, even if it was selected by that flag. */
const NEVER_IN_BULK: readonly Flag[] = ['secret', 'evicts-pin', 'changes-pin'];

/** A change needs its own decision if it is held, or has a flag other than the one that it was selected by. */
export const isSafeInBulk = ({ flags, held, kind }: Appraised, { flag }: Scope = {}): boolean =>
  !held &&
  ((kind !== 'delete' && kind !== 'rename') || flag !== undefined) &&
  flags.every((each) => each === flag && !NEVER_IN_BULK.includes(each));
