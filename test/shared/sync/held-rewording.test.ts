import { expect, test } from 'vitest';
import { rejectRows } from '../../../shared/review/inbox/decide.ts';
import { holdEdit, mergeHeldChange, settleHeldChange } from '../../../shared/sync/merge/held-changes.ts';
import { withHoldId } from '../../../shared/sync/merge/rejected-edits.ts';

const BEFORE = '## Shop\n\n- The van is red.\n- Paint the shop door\n  - status: open\n- Tea ran out.\n';
const APPROVED = '## Other\n\n- Nothing else at all.\n';

test.each([
  ['nothing', '', []],
  ['its other changes', '- Rent is due.\n', ['- Rent is due.']],
])('rejecting the held rewording of an item that is no longer approved leaves %s', (_, more, left) => {
  const hold = holdEdit('origin', 'dispute', 'MEMORY.md', BEFORE, BEFORE.replace('door', 'door soon') + more);
  const merge = mergeHeldChange(hold, APPROVED);
  const rewording = merge.rows.filter(({ text }) => text.endsWith('soon'));
  const rest = settleHeldChange(hold, withHoldId(rejectRows('MEMORY.md', merge, rewording), hold.id), APPROVED);
  const rows = rest ? mergeHeldChange(rest, APPROVED).rows : [];
  expect(rows.flatMap(({ change, work, text }) => (change && !work.level ? text : []))).toEqual(left);
});
