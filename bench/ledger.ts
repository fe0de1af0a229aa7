// Times the same work in two workspaces: one with a long ledger, and one with a new ledger.
import { WorkspaceState } from '../core/agent/workspace/workspace-state.ts';
import type { TimedEvent } from '../shared/documents/ledger/event.ts';
import { measureAgainstBaseline, type BenchResult } from './measure.ts';
import { Rig } from './rig.ts';

const ENTRIES = 100_000;

function prepareWork(entries: number): Record<'hook' | 'sync' | 'pull', () => unknown> {
  const rig = new Rig();
  const workspace = rig.add('coder', 'claude-code');
  rig.write('fleet/shared/constraints.md', '## Keep the orders\n- command: dropdb\n');
  const { ledger } = new WorkspaceState(rig.context, workspace);
  const eventAt = (n: number): TimedEvent => ({
    time: new Date(Date.now() - (entries - n) * 60_000).toISOString(),
    event: { kind: 'preflight', outcome: 'block', action: `dropdb shop-${n}`, rules: ['Keep the orders'] },
  });
  ledger.write(Array.from({ length: entries }, (_, n) => eventAt(n)));
  rig.inFleet('deploy');
  const afterAnEntry = (work: () => unknown) => (): unknown => {
    ledger.write([eventAt(entries)]);
    return work();
  };
  return {
    hook: () => rig.hook(workspace, 'dropdb shop'),
    sync: afterAnEntry(() => rig.sync('coder')),
    pull: afterAnEntry(() => rig.inFleet('pull')),
  };
}

export async function benchLedger(): Promise<BenchResult[]> {
  const [long, short] = [prepareWork(ENTRIES), prepareWork(0)];
  return [
    await measureAgainstBaseline('`agent sync`, with a new entry', [long.sync, short.sync], { warmUps: 1, rounds: 11 }),
    await measureAgainstBaseline('`pull`, with a new entry', [long.pull, short.pull], { warmUps: 1, rounds: 11 }),
    await measureAgainstBaseline('The hook', [long.hook, short.hook], { warmUps: 3, rounds: 51 }),
  ];
}
