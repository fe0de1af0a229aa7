import { profileFor, titleOf } from '../../shared/boot/runtimes.ts';
import type { Subject } from '../../shared/boot/subject.ts';
import { upgradeOf, versionChangeOf } from '../../shared/boot/upgrade.ts';
import { oncePer } from '../../shared/memoised.ts';
import { isBroken } from '../../shared/pins/check.ts';
import { labelOf } from '../../shared/pins/pin.ts';
import { DELIVERY_WORDS } from '../../shared/sync/delivery.ts';
import { count, named } from '../../shared/text/wording.ts';
import { savedPinsOf } from '../boot/outlook.ts';
import type { Fleet } from '../project/store.ts';
import type { SyncProblem } from '../sync/store.ts';

/** Something that only the steward can mend. */
export interface Need {
  readonly tone: 'red' | 'amber';
  readonly label: string;
  readonly agent?: string | undefined;
  readonly text: string;
  readonly action?: 'trust' | 'retry' | 'invite' | 'remote' | 'compare' | 'fit' | 'boot';
  /** The file to make fit. */
  readonly file?: string | undefined;
}

const bootNeedsOf = oncePer((subject: Subject): Need[] => {
  const pins = savedPinsOf(subject)
    .filter(isBroken)
    .map(({ pin, status, file, reason }): Need => ({
      tone: 'red',
      label: status === 'cut' ? 'Pin cut' : 'Pin gone',
      text: `${labelOf(pin)}: ${reason}`,
      action: file ? 'fit' : 'boot',
      file,
    }));
  const change = versionChangeOf(subject);
  if (!change) return pins;
  const { lost } = upgradeOf(subject, { ...change, session: 'main', migrate: true });
  const cost =
    lost.length > 0
      ? `It loses ${count(lost.length, 'section')}: ${named(lost.map(({ title }) => title))}.`
      : 'No section is lost.';
  const text = `It now runs ${titleOf(profileFor(change.to))}, and steward.yaml says ${profileFor(change.from).version}. ${cost}`;
  return [{ tone: lost.length > 0 ? 'red' : 'amber', label: 'New version', text, action: 'compare' }, ...pins];
});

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
    ({
      name: agent,
      subject,
      configProblem,
      problem,
      delivery,
      notes,
      hasNewMachine,
      heardAt,
      linkedTo,
      hasRemote,
    }): Need[] => {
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
      if (configProblem)
        needs.push({
          tone: 'red',
          label: 'Broken config',
          agent,
          text: `${configProblem} Until that is mended, its limits are unknown.`,
        });
      if (!heardAt && !linkedTo) {
        const text = hasRemote
          ? 'No machine has joined as this agent yet.'
          : 'Its machine can join once the fleet has a remote.';
        needs.push({ tone: 'amber', label: 'Not joined', agent, text, action: hasRemote ? 'invite' : 'remote' });
      }
      return [
        ...needs,
        ...bootNeedsOf(subject).map((need) => ({ ...need, agent })),
        ...notes
          .filter((text) => !told.has(text))
          .map((text): Need => ({ tone: 'amber', label: 'Not synced', agent, text })),
      ];
    },
  );
  return [...failures, ...own].toSorted((a, b) => Number(b.tone === 'red') - Number(a.tone === 'red'));
}
