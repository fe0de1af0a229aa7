import { useEffect, useState } from 'react';
import { toProblem, type Problem } from '../../shared/base/errors.ts';
import { byName } from '../../shared/base/text/sort.ts';
import { getPlanVersion } from '../../shared/preview/deploy/version.ts';
import { callCommand } from '../api/client.ts';
import type { FleetProject } from '../state/project.ts';
import { decisionQueue } from '../state/review.ts';
import { pullFleet, useSync } from '../state/sync.ts';
import type { DeployPlanEntry } from './AgentPlanView.tsx';

/** How long the first plan waits for a pull. A slow pull must not block deploying. */
const MAX_PULL_WAIT_MS = 3_000;

type Plans = readonly DeployPlanEntry[];

interface State {
  /** Set once the pull is over. After that it changes only when the user asks, or when a deployment is refused. */
  readonly shown?: Plans | undefined;
  readonly newest?: Plans;
  readonly problem?: Problem;
}

export interface DisplayedPlan {
  readonly plans: Plans | undefined;
  readonly problem: Problem | undefined;
  /** The first pull is over or has timed out, so the plan can be deployed. */
  readonly isSettled: boolean;
  readonly isOutdated: boolean;
  readonly showNewest: () => void;
  /** Freezes the plan while `send` runs. If `send` fails, the newest plan is shown. */
  readonly freezeDuring: <T>(send: () => Promise<T>) => Promise<T>;
}

/** The plan that Deploy shows. It never changes silently between reading it and pressing the button. */
export function useDeployPlan({ root, revision }: FleetProject): DisplayedPlan {
  const [{ shown, newest, problem }, setState] = useState<State>({});
  const [isPulled, setPulled] = useState(false);
  const [isFrozen, setFrozen] = useState(false);

  // Edits pushed from another computer are deployed too, so pull them into the plan first.
  useEffect(() => {
    void pullFleet(root);
    const timer = setTimeout(() => setPulled(true), MAX_PULL_WAIT_MS);
    const stop = useSync.subscribe(({ pulling }) => pulling || setPulled(true));
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [root]);

  useEffect(() => {
    if (isFrozen) return undefined;
    let isCurrent = true;
    decisionQueue.done
      .then(async () => (await callCommand('sync.plan', { root })).toSorted(byName))
      .then(
        (plans) =>
          isCurrent && setState((old) => ({ newest: plans, shown: old.shown ?? (isPulled ? plans : undefined) })),
        (error: unknown) => isCurrent && setState({ problem: toProblem(error) }),
      );
    return () => void (isCurrent = false);
  }, [root, revision, isPulled, isFrozen]);

  const isOutdated = shown !== undefined && newest !== undefined && getPlanVersion(shown) !== getPlanVersion(newest);
  return {
    plans: isOutdated ? shown : newest,
    problem,
    isSettled: shown !== undefined,
    isOutdated,
    showNewest: () => setState({ shown: newest, newest }),
    async freezeDuring(send) {
      setFrozen(true);
      try {
        return await send();
      } catch (error) {
        setState({ newest });
        setFrozen(false);
        throw error;
      }
    },
  };
}
