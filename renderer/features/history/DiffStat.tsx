import type { ReactNode } from 'react';
import { formatNumber, pluralize } from '../../../shared/base/text/format.ts';
import type { VersionFile } from '../../../shared/review/history/version.ts';
import { Badge } from '../../ui/Badge.tsx';

const KIND_LABELS = { create: 'new', delete: 'deleted', rename: 'renamed', edit: '' };

/** A short summary of what a version changed in a file. */
export function DiffStat({ file: { kind, added, removed, wipe } }: { file: VersionFile }): ReactNode {
  return (
    <span className="tally">
      {KIND_LABELS[kind] && <span className="muted">{KIND_LABELS[kind]}</span>}
      {added > 0 && <span className="green">+{formatNumber(added)}</span>}
      {removed > 0 && <span className="red">−{formatNumber(removed)}</span>}
      {wipe && (
        <Badge tone="red" title={`${formatNumber(wipe.lost)} of ${pluralize(wipe.before, 'character')} are gone`}>
          Wipe
        </Badge>
      )}
    </span>
  );
}
