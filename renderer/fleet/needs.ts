import { DELIVERY_WORDS } from '../../shared/sync/delivery.ts';
import type { Fleet } from '../project/store.ts';
import type { SyncProblem } from '../sync/store.ts';

/** Something that sync cannot get past by itself. */
export interface Need {
  readonly tone: 'red' | 'amber';
  readonly label: string;
  readonly agent?: string | undefined;
  readonly text: string;
  readonly action?: 'trust' | 'retry' | 'invite' | 'remote';
}

export function needsOf({ members }: Fleet, problems: readonly SyncProblem[]): Need[] {
  const told = new Set(members.flatMap(({ problem, delivery }) => [problem?.message, ...delivery.reasons]));
  const failures = problems
    .filter(({ message }) => !told.has(message))
    .map(({ agent, message, next }): Need => ({
      tone: 'red',
      label: 'Sync failed',
      agent,
      text: `${message} ${next}`,
      action: 'retry',
    }));

  const own = members.flatMap(
    ({ name: agent, problem, delivery, notes, hasNewMachine, heardAt, linkedTo, hasRemote }): Need[] => {
      const needs: Need[] = delivery.reasons.map((text) => ({
        tone: delivery.state === 'failed' ? 'red' : 'amber',
        label: DELIVERY_WORDS[delivery.state],
        agent,
        text,
      }));
      if (problem && hasNewMachine)
        needs.push({ tone: 'red', label: 'New machine', agent, text: problem.message, action: 'trust' });
      else if (problem)
        needs.push({ tone: 'red', label: 'Set aside', agent, text: `${problem.message} ${problem.next}` });
      if (!heardAt && !linkedTo) {
        const text = hasRemote
          ? 'No machine has joined as this agent yet.'
          : 'Its machine can join once the fleet has a remote.';
        needs.push({ tone: 'amber', label: 'Not joined', agent, text, action: hasRemote ? 'invite' : 'remote' });
      }
      return [
        ...needs,
        ...notes
          .filter((text) => !told.has(text))
          .map((text): Need => ({ tone: 'amber', label: 'Not synced', agent, text })),
      ];
    },
  );
  return [...failures, ...own].toSorted((a, b) => Number(b.tone === 'red') - Number(a.tone === 'red'));
}
