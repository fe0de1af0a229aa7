// Times the whole hook process, started as a runtime starts it, against a Node process that does nothing.
import { measureMedians, type BenchResult } from './measure.ts';
import { Rig } from './rig.ts';

const CONSTRAINTS = 100;

/** The constraints cycle through these kinds of matcher. */
const MATCHERS = [
  (n: number) => `- command: dropdb, tool-${n} --clean\n- mentions: live-${n}*`,
  (n: number) => `- command: deploy-${n} destroy`,
  (n: number) => `- command: rm -rf\n- path: /srv/data-${n}/**`,
  (n: number) => `- tool: write, mcp__store-${n}__*\n- path: **/secrets-${n}/*.env`,
  (n: number) => `- pattern: (?i)drop\\s+table\\s+orders_${n}\\b`,
];

const CALLS = [
  {
    work: 'An allowed command',
    command: 'cd src && git status --short | grep -v test > /tmp/changed.txt',
    isDenied: false,
  },
  { work: 'A blocked command', command: 'sudo -u postgres dropdb --host=live-95 shop', isDenied: true },
  { work: 'One blocked by a pattern', command: 'psql -c "DROP TABLE orders_99"', isDenied: true },
];

export async function benchHook(): Promise<BenchResult[]> {
  const rig = new Rig();
  const workspace = rig.add('coder', 'claude-code');
  const rules = Array.from(
    { length: CONSTRAINTS },
    (_, n) => `## Rule ${n}\n${MATCHERS[n % MATCHERS.length]?.(n)}\n\nIt has a reason of about a line.\n`,
  );
  rig.write('fleet/shared/constraints.md', rules.join('\n'));
  rig.inFleet('deploy');
  const hooks = CALLS.map(({ command, isDenied }) => (): void => {
    if (rig.hook(workspace, command).includes('"deny"') !== isDenied)
      throw new Error(`The wrong verdict for ${command}`);
  });
  const [baseline = NaN, ...times] = await measureMedians([() => rig.node(['-e', '0']), ...hooks], { warmUps: 3 });
  return CALLS.map(({ work }, at) => ({ work, milliseconds: times[at] ?? NaN, baseline }));
}
