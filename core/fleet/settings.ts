import { withSetting } from '../../shared/fleet/config-edit.ts';
import { CONFIG_FILE } from '../../shared/fleet/layout.ts';
import type { Fleet } from './fleet.ts';
import { undoable } from './undo.ts';

/** One setting of steward.yaml, as an action that can be undone. Undefined removes it. */
export const changeSetting = (
  fleet: Fleet,
  path: readonly string[],
  value: string | undefined,
  subject: string,
): Promise<void> =>
  fleet.change({ [CONFIG_FILE]: withSetting(fleet.files[CONFIG_FILE] ?? '', path, value) }, undoable(subject, 'edit'));
