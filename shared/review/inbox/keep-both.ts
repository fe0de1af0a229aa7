// "Keep both": the approved lines stay, and the agent's new lines are accepted next to them.
import { assertDefined, StewardError } from '../../base/errors.ts';
import type { FileText } from '../../base/paths/files.ts';
import { splitLineTexts } from '../../base/text/lines.ts';
import { appendLines } from '../../base/text/markdown.ts';
import { renderAccepted } from '../../sync/merge/render-rows.ts';
import type { MergeRow } from '../../sync/merge/rows.ts';
import type { Change } from '../../sync/steward/change.ts';
import type { EditLayer, InboxItem } from './inbox.ts';

export const canKeepBoth = ({ kind, added, removed, heldBecause }: Change): boolean =>
  kind === 'edit' && added.length > 0 && removed.length > 0 && heldBecause !== 'block';

export function buildKeepBothText({ merge, groups, approved }: EditLayer, items: readonly InboxItem[]): FileText {
  // If a wipe added nothing, there is only the old text to keep.
  if (items.every(({ wipe, change }) => wipe && change.added.length === 0)) return approved;
  const invalid = items.find(({ change }) => !canKeepBoth(change));
  if (invalid || !merge)
    throw new StewardError(
      'invalid',
      `That change to ${invalid?.change.path} does not have both an old and a new text to keep.`,
      'Accept or reject it.',
    );
  const rows = items.flatMap((item) => item.rows.filter((row) => row.change === 'add'));
  const chosen = new Set([...assertDefined(groups).withHeadings(rows)].filter((row) => row.change === 'add'));

  // Assume that an agent that overwrote a whole file meant to append to it.
  if (items.some((item) => item.wipe) && !merge.rows.some((row) => row.approved && row.work)) {
    const newLines = [...chosen].map((row, at) => (at > 0 ? assertDefined(row.work).gap : '') + row.text);
    return appendLines(approved ?? '', newLines.flatMap(splitLineTexts));
  }
  // Clear `held`, because accepting a held line would replace the approved line that it conflicts with.
  const unheld = new Map(merge.rows.map((row): [MergeRow, MergeRow] => [row, { ...row, held: false }]));
  const accepted = new Set([...chosen].map((row) => assertDefined(unheld.get(row))));
  return renderAccepted({ ...merge, rows: [...unheld.values()] }, accepted).text;
}
