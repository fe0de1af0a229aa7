import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Problem } from '../../shared/base/errors.ts';
import type { CommandState } from '../api/hooks.ts';
import type { Tone } from './Badge.tsx';
import { EmptyState } from './EmptyState.tsx';
import { FalseAlarm } from './FalseAlarm.tsx';

const ICONS = { green: CircleCheck, amber: TriangleAlert, red: CircleAlert, grey: Info };

interface Props {
  readonly tone: Tone;
  readonly banner?: boolean;
  readonly children: ReactNode;
}

export function Note({ tone, banner = false, children }: Props): ReactNode {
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

export function Warnings({ texts }: { texts: readonly string[] }): ReactNode {
  return texts.map((text) => (
    <Note key={text} tone="amber">
      {text}
    </Note>
  ));
}

/** Shows why a command failed, or a spinner until its result is ready. */
export function Loading({ title, result, problem }: CommandState<unknown> & { title: string }): ReactNode {
  return problem ? <ProblemNote problem={problem} /> : !result && <EmptyState title={title} busy />;
}
