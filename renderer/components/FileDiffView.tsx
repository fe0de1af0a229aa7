import type { ReactNode } from 'react';
import { formatNumber } from '../../shared/base/text/format.ts';
import type { ContextLine, FileDifference } from '../../shared/sync/steward/difference.ts';
import { Badge } from '../ui/Badge.tsx';
import { Excerpt } from '../ui/Excerpt.tsx';

const KIND_LABELS = { create: 'new', delete: 'deleted', edit: '' };

export function LineDiffView({ path, lines }: { path?: string; lines: readonly ContextLine[] }): ReactNode {
  if (lines.length === 0) return <p className="muted">No lines differ.</p>;
  return <Excerpt label={path ? `The difference in ${path}` : 'The difference'} lines={lines} />;
}

interface Props {
  readonly files: readonly FileDifference[] | undefined;
  readonly isOpen?: (file: FileDifference, index: number) => boolean;
}

export function FileDiffs({ files = [], isOpen = () => true }: Props): ReactNode {
  return files.map((file, index) => (
    <details key={file.path} open={isOpen(file, index)}>
      <summary>
        <strong>{file.path}</strong> <span className="muted">{KIND_LABELS[file.kind]}</span>{' '}
        {file.added > 0 && <span className="green">+{formatNumber(file.added)}</span>}{' '}
        {file.removed > 0 && <span className="red">−{formatNumber(file.removed)}</span>}{' '}
        {file.isRequested && <Badge tone="amber">Waiting for the agent</Badge>}
      </summary>
      <LineDiffView path={file.path} lines={file.lines} />
    </details>
  ));
}
