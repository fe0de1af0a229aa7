import { useEffect, useState } from 'react';
import { problemOf, type Problem } from '../../shared/base/errors.ts';
import { byName } from '../../shared/base/text/order.ts';
import { planVersion } from '../../shared/preview/deploy/version.ts';
import { call } from '../api/client.ts';
import type { Fleet } from '../state/project.ts';
import { afterDecisions } from '../state/review.ts';
import { pull, useSync } from '../state/sync.ts';
import type { AgentPlan } from './AgentPlan.tsx';

/** How long the first plan waits for a pull. A slower one must not keep the steward from deploying. */
const PULL_PATIENCE_MS = 3_000;

type Plans = readonly AgentPlan[];

interface State {
  /** Set once the plan has settled. From then on it changes only at the steward's word, or with a refusal. */
  readonly shown?: Plans | undefined;
  readonly newest?: Plans;
  readonly problem?: Problem;
}

export interface PlanOnShow {
  readonly plans: Plans | undefined;
  readonly problem: Problem | undefined;
  readonly isSettled: boolean;
  readonly isOutdated: boolean;
  readonly showNewest: () => void;
  /** Leaves the plan as it is while `send` runs. If that fails, the newest is shown. */
  readonly hold: <T>(send: () => Promise<T>) => Promise<T>;
}

/** The plan that Deploy shows. It never changes unnoticed between a look at it and the press of the button. */
export function usePlan({ root, revision }: Fleet): PlanOnShow {
  const [{ shown, newest, problem }, setState] = useState<State>({});
  const [isPulled, setPulled] = useState(false);
  const [isHeld, setHeld] = useState(false);

  // What was pushed to the fleet from elsewhere will go out too, so it should be in the plan first.
  useEffect(() => {
    void pull(root);
    const timer = setTimeout(() => setPulled(true), PULL_PATIENCE_MS);
    const stop = useSync.subscribe(({ pulling }) => pulling || setPulled(true));
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [root]);

  useEffect(() => {
    if (isHeld) return undefined;
    let wanted = true;
    afterDecisions()
      .then(async () => (await call('sync.plan', { root })).toSorted(byName))
      .then(
        (plans) => wanted && setState((old) => ({ newest: plans, shown: old.shown ?? (isPulled ? plans : undefined) })),
        (error: unknown) => wanted && setState({ problem: problemOf(error) }),
      );
    return () => void (wanted = false);
  }, [root, revision, isPulled, isHeld]);

  const isOutdated = shown !== undefined && newest !== undefined && planVersion(shown) !== planVersion(newest);
  return {
    plans: isOutdated ? shown : newest,
    problem,
    isSettled: shown !== undefined,
    isOutdated,
    showNewest: () => setState({ shown: newest, newest }),
    async hold(send) {
      setHeld(true);
      try {
        return await send();
      } catch (error) {
        setState({ newest });
        setHeld(false);
        throw error;
      }
    },
  };
}
