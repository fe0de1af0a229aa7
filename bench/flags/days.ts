// Turns a workspace's git history into inboxes: one for each day, with the day before as the approved text.
import { execFileSync } from 'node:child_process';
import { memoize } from '../../shared/base/memoize.ts';
import type { Files } from '../../shared/base/paths/files.ts';
import { annotateChanges } from '../../shared/review/inbox/annotate.ts';
import { buildInbox } from '../../shared/review/inbox/inbox.ts';
import { getAgentConfig, parseConfig } from '../../shared/sync/fleet/config.ts';
import { createFirstSnapshot } from '../../shared/sync/protocol/snapshot.ts';
import type { AnnotatedChange } from '../../shared/sync/steward/change.ts';
import { sumPendingEffects } from '../../shared/sync/steward/decision.ts';
import type { AgentSyncState } from '../../shared/sync/steward/next-deployment.ts';

const CONFIG = parseConfig('format: 1\nagents:\n  agent:\n    runtime: openclaw@2026.3.22\n');

const FILE_SETS = {
  boot: /^(?:AGENTS|SOUL|TOOLS|IDENTITY|USER|HEARTBEAT|MEMORY)\.md$/,
  skills: /^skills\/[^/]+\/SKILL\.md$/,
};

export interface Period {
  readonly files: keyof typeof FILE_SETS;
  readonly from: string;
  readonly to: string;
}

/** A change, with its file as it was before and after that day. */
export interface DailyChange {
  readonly change: AnnotatedChange;
  readonly day: string;
  readonly before: string;
  readonly after: string;
}

function annotateDay(before: Files, after: Files, day: string): DailyChange[] {
  const files = Object.fromEntries(Object.entries(before).map(([path, text]) => [`agents/agent/${path}`, text]));
  const fleet = { files, blockModes: {} };
  const syncState: AgentSyncState = {
    name: 'agent',
    config: getAgentConfig(CONFIG, 'agent'),
    expected: createFirstSnapshot(after),
    pendingEffects: sumPendingEffects(before, []),
    authorship: { written: [], unreviewed: [] },
    adopting: false,
  };
  const context = { syncStates: [syncState], fleet, rejections: [], today: day };
  return annotateChanges(buildInbox(syncState, fleet), context).map((change) => ({
    change,
    day,
    before: before[change.path] ?? '',
    after: after[change.path] ?? '',
  }));
}

/** On the first day of the history, all text is new. */
export function listDailyChanges(gitDirectory: string, { files, from, to }: Period): DailyChange[] {
  const runGit = (...args: string[]): string =>
    execFileSync('git', ['-C', gitDirectory, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const readBlob = memoize((id: string) => runGit('cat-file', 'blob', id));
  const readFiles = memoize((commit: string): Files => {
    const entries = runGit('ls-tree', '-z', ...(files === 'boot' ? [commit] : ['-r', commit, 'skills'])).split('\0');
    return Object.fromEntries(
      entries.flatMap((entry) => {
        const [, id = '', path = ''] = /^100\d+ blob (\w+)\t(.*)$/.exec(entry) ?? [];
        return FILE_SETS[files].test(path) ? [[path, readBlob(id)]] : [];
      }),
    );
  });
  const log = runGit('log', '--first-parent', '--reverse', '--format=%cs %H').trim().split('\n');
  const days = [...new Map(log.map((line) => [line.slice(0, 10), line.slice(11)]))];
  return days.flatMap(([day, commit], at) => {
    const previous = days[at - 1]?.[1];
    return day < from || day > to ? [] : annotateDay(previous ? readFiles(previous) : {}, readFiles(commit), day);
  });
}
