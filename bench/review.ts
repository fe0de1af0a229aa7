// Times the commands of a daily review as whole processes, on a workspace with many notes.
import { measureMedians, type BenchResult } from './measure.ts';
import { generateNotes } from './preview.ts';
import { Rig } from './rig.ts';

const NOTES = 1_000;
const NOTES_CHANGED_DAILY = 100;
const BOOT_FILES = ['AGENTS.md', 'TOOLS.md', 'MEMORY.md'];
const LINES_ADDED_DAILY = 20;

export async function benchReview(): Promise<BenchResult[]> {
  const rig = new Rig();
  for (const file of BOOT_FILES) rig.write(`ops/${file}`, `${generateNotes(15_000)}\n`);
  rig.writeLogs('ops', NOTES);
  await rig.join('ops');

  function workForADay(): void {
    for (const file of BOOT_FILES) for (let line = 0; line < LINES_ADDED_DAILY; line++) rig.append(`ops/${file}`);
    for (let note = 0; note < NOTES_CHANGED_DAILY; note++) rig.append(`ops/memory/report-${note}.md`);
    rig.sync('ops');
  }
  let cardId = '';
  const steps: readonly (readonly [work: string | undefined, run: () => unknown])[] = [
    [undefined, workForADay],
    [`\`pull\`, which records ${NOTES_CHANGED_DAILY} notes`, () => rig.inFleet('pull')],
    ['`review`', () => (cardId = /^[\da-f]{12}/m.exec(rig.inFleet('review'))?.[0] ?? '')],
    ['`accept` of a card', () => rig.inFleet('accept', cardId)],
    ['`notes`', () => rig.inFleet('notes')],
    ['`why`', () => rig.inFleet('why', 'ops', 'Line 1 is new')],
    [undefined, () => [rig.inFleet('accept', '--agent', 'ops'), rig.inFleet('deploy')]],
    [undefined, () => rig.node(['-e', '0'])],
  ];
  const times = await measureMedians(
    steps.map(([, run]) => run),
    { warmUps: 1, rounds: 5 },
  );
  const baseline = times.at(-1) ?? NaN;
  return steps.flatMap(([work], at) => (work ? { work, milliseconds: times[at] ?? NaN, baseline } : []));
}
