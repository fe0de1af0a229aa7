import type { ReactNode } from 'react';
import { count, number } from '../../../shared/base/text/wording.ts';
import type { Touch } from '../../../shared/review/history/version.ts';
import { Badge } from '../../ui/Badge.tsx';

const KINDS = { create: 'new', delete: 'deleted', rename: 'renamed', edit: '' };

/** What a version did to a file, in a few signs. */
export function Tally({ touch: { kind, added, removed, wipe } }: { touch: Touch }): ReactNode {
  return (
    <span className="tally">
      {KINDS[kind] && <span className="muted">{KINDS[kind]}</span>}
      {added > 0 && <span className="green">+{number(added)}</span>}
      {removed > 0 && <span className="red">−{number(removed)}</span>}
      {wipe && (
        <Badge tone="red" title={`${number(wipe.lost)} of ${count(wipe.before, 'character')} are gone`}>
          Wipe
        </Badge>
      )}
    </span>
  );
}
