import { useState, type ReactNode } from 'react';
import { callCommand } from '../api/client.ts';
import { useAsyncAction } from '../api/hooks.ts';
import { useRoute } from '../state/route.ts';
import { LinkButton } from './Button.tsx';

/** The next step after a refusal because of secrets. It replaces the hint from the core, which names a command. */
export function FalseAlarm({ ids }: { ids: readonly string[] }): ReactNode {
  const root = useRoute((route) => route.root) ?? '';
  const [isMarked, setIsMarked] = useState(false);
  const { busy, problem, run } = useAsyncAction();
  if (isMarked) return 'Marked as a false alarm. Try again.';
  const mark = (): Promise<void> => callCommand('secrets.clear', { root, ids: [...ids] }).then(() => setIsMarked(true));
  return (
    <>
      Remove it, unless this is a false alarm.{' '}
      <LinkButton disabled={busy} onClick={() => run(mark)}>
        {ids.length === 1 ? 'Not a secret' : 'Not secrets'}
      </LinkButton>
      {problem && `\n${problem.message} ${problem.next}`}
    </>
  );
}
