import { stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import type { AnnotatedChange } from '../../sync/steward/change.ts';
import type { ChangeFlag } from '../../sync/steward/flag.ts';

/** Selects the changes that match every field that is set. */
export interface ChangeFilter {
  readonly agent?: string | undefined;
  readonly file?: string | undefined;
  readonly flag?: ChangeFlag | undefined;
  readonly block?: string | undefined;
}

export const matchesChangeFilter = (change: AnnotatedChange, { agent, file, flag, block }: ChangeFilter): boolean =>
  (agent === undefined || change.agent === agent) &&
  (file === undefined ||
    [change.path, change.movedTo, change.renamedFrom].some(
      (path) => path === file || stripHomePrefix(path ?? '') === file,
    )) &&
  (flag === undefined || change.flags.includes(flag)) &&
  (block === undefined || change.block?.id === block);

/** A change with one of these flags needs its own decision, even if it was selected by that flag. */
const NEVER_IN_BULK: readonly ChangeFlag[] = ['secret', 'evicts-pin', 'changes-pin'];

/** A change needs its own decision if it is held or pinned, or has a flag other than the one that it was selected by. */
export const isSafeInBulk = ({ flags, held, pinned, kind }: AnnotatedChange, { flag }: ChangeFilter = {}): boolean =>
  !held &&
  !pinned &&
  ((kind !== 'delete' && kind !== 'rename') || flag !== undefined) &&
  flags.every((each) => each === flag && !NEVER_IN_BULK.includes(each));
