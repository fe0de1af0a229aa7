// The whole hook process, as a runtime starts it, beside a Node that does nothing.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { medians, type Row } from './measure.ts';

const CONSTRAINTS = 100;

/** Each kind of matcher in turn. */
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

/** `steward` is the built command. The environment is empty, since a variable such as NODE_EXTRA_CA_CERTS slows the baseline. */
export function hookRows(steward: string): Row[] {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'steward-bench-')));
  const [fleet, workspace, state] = ['fleet', 'project', 'state'].map((name) => path.join(folder, name)) as [
    string,
    string,
    string,
  ];
  const node = (args: string[], input = ''): string => {
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      env: { HOME: path.join(folder, 'home'), STEWARD_HOME: state },
      input,
      encoding: 'utf8',
    });
    if (status !== 0) throw new Error(stderr);
    return stdout;
  };
  try {
    for (const each of [workspace, path.join(folder, 'home')]) fs.mkdirSync(each);
    node([steward, 'init', fleet]);
    node([steward, 'add', 'coder', '--from', workspace, '--runtime', 'claude-code', '--link', '--fleet', fleet]);
    const rules = Array.from(
      { length: CONSTRAINTS },
      (_, n) => `## Rule ${n}\n${MATCHERS[n % MATCHERS.length]?.(n)}\n\nIt has a reason of about a line.\n`,
    );
    fs.writeFileSync(path.join(fleet, 'shared/constraints.md'), rules.join('\n'));
    node([steward, 'deploy', '--fleet', fleet]);

    const hooks = CALLS.map(({ command, isDenied }) => (): void => {
      const event = JSON.stringify({
        hook_event_name: 'PreToolUse',
        tool_name: 'Bash',
        tool_input: { command },
        cwd: workspace,
      });
      if (
        node([steward, 'hook', 'claude-code', '--workspace', workspace, '--state', state], event).includes('"deny"') !==
        isDenied
      )
        throw new Error(`The wrong verdict for ${command}`);
    });
    const [baseline = NaN, ...times] = medians([() => node(['-e', '0']), ...hooks], 3);
    return CALLS.map(({ work }, at) => ({ work, milliseconds: times[at] ?? NaN, baseline }));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
