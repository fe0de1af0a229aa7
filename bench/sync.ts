// Times `agent sync` as a whole process, with a remote on the same disk.
import fs from 'node:fs';
import { MachineState } from '../core/agent/workspace/machine-state.ts';
import { WorkspaceState } from '../core/agent/workspace/workspace-state.ts';
import { assertDefined } from '../shared/base/errors.ts';
import { HOUR_MS } from '../shared/base/text/time.ts';
import { measureAgainstBaseline, type BenchResult } from './measure.ts';
import { generateNotes } from './preview.ts';
import { Rig } from './rig.ts';

const OPTIONS = { warmUps: 2, rounds: 15 };
const HOURS = 365 * 24;

async function createJoinedFleet(files: number): Promise<Rig> {
  const rig = new Rig();
  rig.write('ops/MEMORY.md', generateNotes(10_000));
  rig.writeLogs('ops', files - 1);
  await rig.join('ops');
  return rig;
}

const prepareEditAndSync = (rig: Rig) => (): unknown => {
  rig.append('ops/MEMORY.md');
  return rig.sync('ops');
};

export async function benchSync(): Promise<BenchResult[]> {
  const rig = await createJoinedFleet(2_000);
  fs.cpSync(rig.path('ops'), rig.path('plain'), { recursive: true });
  rig.git('', ['init', '--bare', 'plain.git']);
  for (const args of [
    ['init'],
    ['add', '-A'],
    ['commit', '-m', 'First'],
    ['remote', 'add', 'origin', '../plain.git'],
    ['push', '-u', 'origin', 'HEAD'],
  ])
    rig.git('plain', args);
  const byHand = (): void => {
    rig.append('plain/MEMORY.md');
    for (const args of [['add', '-A'], ['commit', '-m', 'Next'], ['pull'], ['push']]) rig.git('plain', args);
  };
  return [await measureAgainstBaseline('One edit among 2,000 files', [prepareEditAndSync(rig), byHand], OPTIONS)];
}

/** Commits a year of hourly snapshots directly, each with an edit and a ledger entry. One real sync round then pushes them. */
export async function benchYearOfSyncs(): Promise<BenchResult[]> {
  const [old, fresh] = [await createJoinedFleet(365), await createJoinedFleet(365)];
  const workspaceState = new WorkspaceState(old.context, old.path('ops'));
  const state = await MachineState.load(workspaceState, 'ops');
  const first = assertDefined(state.snapshot);
  for (let hour = HOURS; hour > 0; hour--) {
    const time = new Date(Date.now() - hour * HOUR_MS);
    workspaceState.ledger.write([{ time: time.toISOString(), event: { kind: 'boot', session: 'heartbeat' } }]);
    await state.commit(
      { ...first, files: { ...first.files, 'MEMORY.md': `${first.files['MEMORY.md']}\n- It is hour ${hour}.\n` } },
      time,
    );
  }
  return [
    await measureAgainstBaseline(
      'After 8,760 hourly ones',
      [prepareEditAndSync(old), prepareEditAndSync(fresh)],
      OPTIONS,
    ),
  ];
}
