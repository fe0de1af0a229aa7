import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/base/errors.ts';
import type { Tone } from './Badge.tsx';
import { FalseAlarm } from './FalseAlarm.tsx';

const ICONS = { green: CircleCheck, amber: TriangleAlert, red: CircleAlert, grey: Info };

export function Note({
  tone,
  banner = false,
  children,
}: {
  tone: Tone;
  banner?: boolean;
  children: ReactNode;
}): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`note tone-${tone} ${banner ? 'banner' : ''}`} role={tone === 'red' ? 'alert' : undefined}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

export function ProblemNote({ problem, banner = false }: { problem: Problem; banner?: boolean }): ReactNode {
  return (
    <Note tone="red" banner={banner}>
      <strong>{problem.message}</strong>{' '}
      {problem.secrets ? <FalseAlarm key={problem.secrets.join()} ids={problem.secrets} /> : problem.next}
    </Note>
  );
}
