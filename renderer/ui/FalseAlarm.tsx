import { useState, type ReactNode } from 'react';
import { callCommand } from '../api/client.ts';
import { useAsyncAction } from '../api/hooks.ts';
import { useRoute } from '../state/route.ts';
import { LinkButton } from './Button.tsx';

/** The next step after a refusal over secrets, in place of the command that the core names. */
export function FalseAlarm({ ids }: { ids: readonly string[] }): ReactNode {
  const root = useRoute((route) => route.root) ?? '';
  const [isMarked, setIsMarked] = useState(false);
  const { busy, problem, run } = useAsyncAction();
  if (isMarked) return 'That is now marked as a false alarm. Try again.';
  const mark = (): Promise<void> => callCommand('secrets.clear', { root, ids: [...ids] }).then(() => setIsMarked(true));
  return (
    <>
      Take it out, unless this is a false alarm.{' '}
      <LinkButton disabled={busy} onClick={() => run(mark)}>
        {ids.length === 1 ? 'It is no secret' : 'They are no secrets'}
      </LinkButton>
      {problem && `\n${problem.message} ${problem.next}`}
    </>
  );
}
