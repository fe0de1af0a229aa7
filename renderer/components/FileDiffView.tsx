import type { ReactNode } from 'react';
import { formatNumber } from '../../shared/base/text/format.ts';
import type { ContextLine } from '../../shared/sync/steward/change.ts';
import type { FileDifference } from '../../shared/sync/steward/difference.ts';
import { Badge } from '../ui/Badge.tsx';
import { Excerpt } from '../ui/Excerpt.tsx';

const KIND_LABELS = { create: 'new', delete: 'deleted', edit: '' };

export function LineDiffView({
  label = 'The difference',
  lines,
}: {
  label?: string;
  lines: readonly ContextLine[];
}): ReactNode {
  return lines.length > 0 ? <Excerpt label={label} lines={lines} /> : <p className="muted">No lines differ.</p>;
}

export function FileDiffView({ file, open }: { file: FileDifference; open: boolean }): ReactNode {
  return (
    <details open={open}>
      <summary>
        <strong>{file.path}</strong> <span className="muted">{KIND_LABELS[file.kind]}</span>{' '}
        {file.added > 0 && <span className="green">+{formatNumber(file.added)}</span>}{' '}
        {file.removed > 0 && <span className="red">−{formatNumber(file.removed)}</span>}{' '}
        {file.waits && <Badge tone="amber">Waiting for the agent</Badge>}
      </summary>
      <LineDiffView label={`The difference in ${file.path}`} lines={file.lines} />
    </details>
  );
}
