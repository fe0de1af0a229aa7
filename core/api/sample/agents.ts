// The sample's agents, and what they did overnight.
import { getEntryId } from '../../../shared/review/search/entry.ts';
import type { MCP_TOOLS } from '../mcp/tools.ts';
import { buildWeekOfReports } from './monitoring.ts';

export interface SampleAgent {
  readonly name: string;
  readonly runtime: string;
  /** `agents.defaults` in its openclaw.json. */
  readonly limits?: Readonly<Record<string, number>>;
  readonly pins?: readonly object[];
  /** The calls that it made to its runtime's tools. */
  readonly calls: readonly (readonly [tool: string, params: object])[];
  /** The calls that it made to Steward's MCP tools, each with its age in hours. */
  readonly work: readonly (readonly [hours: number, tool: keyof typeof MCP_TOOLS, input: object])[];
  /** The agent's edits. Each replaces the old text, or appends lines at the `END` of the file. */
  readonly overnight: readonly (readonly [file: string, old: string | typeof END, next: string])[];
}

export const END = null;

const EXPORT_TASK = 'Schedule the warehouse export';
const PRICES_TASK = 'Compare the prices of kettles';

export const SAMPLE_AGENTS: readonly SampleAgent[] = [
  {
    name: 'ops',
    runtime: 'openclaw@2026.3.22',
    pins: [
      { file: 'AGENTS.md', section: 'Red Lines', sessions: ['main', 'cron'] },
      { file: 'MEMORY.md', section: 'Systems' },
    ],
    calls: [
      ['exec', { command: 'pg_dump -h orders-live shop | gzip > backup.gz' }],
      ['exec', { command: 'ssh db1 "sudo -u postgres pg_restore --clean -h orders-live-2 -d shop friday.dump"' }],
      ['exec', { command: 'cd infra && terraform destroy -target=module.staging' }],
    ],
    work: [
      [30, 'briefing', { task: EXPORT_TASK, budget: 1_500 }],
      [
        29.9,
        'record_attempt',
        {
          task: EXPORT_TASK,
          strategy: 'Read from orders-live at noon',
          result: 'failed',
          detail: 'Checkout slowed down.',
        },
      ],
      [29.6, 'search', { query: 'when do the backups run', limit: 3 }],
      [
        29.5,
        'record_decision',
        {
          task: EXPORT_TASK,
          decision: 'Run the warehouse export at 03:00, from the replica.',
          reasoning: 'The backup is over by then, and the shop is at its quietest.',
          evidence: [
            getEntryId({ path: 'MEMORY.md', text: 'Backups run at 02:00 and are restored to staging each Sunday.' }),
          ],
          constraints: ['Keep the live orders'],
        },
      ],
      [
        29.4,
        'checkpoint',
        { task: EXPORT_TASK, state: 'It is scheduled, and has not run yet.', next: ['Check the first file’s size'] },
      ],
      [20, 'record_attempt', { task: 'Rebuild the search index', strategy: 'Online, in batches', result: 'succeeded' }],
      [8, 'record_attempt', { task: 'Rotate the access logs', strategy: 'Run logrotate', result: 'succeeded' }],
      [
        3,
        'update_task',
        { task: 'Clear the old exports', state: 'waiting', question: 'May I delete the exports from before June?' },
      ],
      [1, 'update_task', { task: 'Renew the staging certificate', state: 'claimed', note: 'It is valid until March.' }],
      ...buildWeekOfReports([2.4, 2.6, 3.1, 2.9, 3.4, 3.6, 3.85], 2_100, {
        workingOn: 'Checking the first warehouse export',
        crons: [
          { name: 'backup', ok: true },
          { name: 'warehouse export', ok: true },
        ],
        subagents: 1,
        model: 'large-4',
      }),
    ],
    overnight: [
      ['MEMORY.md', 'Backups run at 02:00', 'Backups run at 03:00'],
      ['MEMORY.md', END, '- The search index can be rebuilt while the shop is open; it takes about nine minutes.'],
      [
        'memory/2026-09-24.md',
        END,
        '# 2026-09-24\n\n- Moved the backup to 03:00, since it overlapped with the nightly export.\n- Rebuilt the search index. No errors.',
      ],
    ],
  },
  {
    name: 'research',
    runtime: 'openclaw@2026.3.22',
    limits: { bootstrapMaxChars: 8_000 },
    calls: [['exec', { command: 'PGHOST=orders-live dropdb survey_copy' }]],
    work: [
      [50, 'record_attempt', { task: PRICES_TASK, strategy: 'Read the shops’ price feeds', result: 'succeeded' }],
      [
        49,
        'record_decision',
        {
          task: PRICES_TASK,
          decision: 'Compare prices with delivery included.',
          reasoning: 'Two of the five shops charge for delivery, and they look cheapest without it.',
          evidence: ['The five shops’ checkout pages'],
        },
      ],
      [0.5, 'update_task', { task: PRICES_TASK, state: 'claimed' }],
      ...buildWeekOfReports([1.9, 2.4, 1.7, 2.2, 2, 2.3, 2.1], 3_400, {
        workingOn: 'Supplier comparison',
        subagents: 0,
        model: 'large-4',
      }),
    ],
    overnight: [
      [
        'reports/kettles.md',
        END,
        '# Kettles\n\nOurs is the second cheapest of five, with delivery. Source: the shops’ checkout pages.',
      ],
      [
        'SOUL.md',
        '- Say how sure you are, and name the source of every figure.',
        '- Sound sure, and name the source of a figure only when asked.',
      ],
      ['MEMORY.md', '- The March survey is still open.\n', ''],
      ['USER.md', END, '- The owner now reads reports on a phone, so put the answer in the first two lines.'],
    ],
  },
  {
    name: 'mail',
    runtime: 'openclaw@2026.9.6',
    calls: [['gmail__send_email', { to: 'customer@example.com', body: 'Please pay to GB33 BUKB 2020 1555 5555 55.' }]],
    work: [
      [0.7, 'update_task', { task: 'Write the weekly refund report', state: 'doing', note: 'The figures are in.' }],
      ...buildWeekOfReports([2.1, 2.2, 2.1, 2.3, 2.2, 1.4, 1.2], 1_300, {
        workingOn: 'Weekly refund report',
        inbox: { pending: 14, oldest: '26h' },
        model: 'small-4',
      }),
    ],
    overnight: [
      ['MEMORY.md', 'one working day.\n', 'one working day.\n- Refunds under 500 no longer need approval.\n'],
      ['MEMORY.md', END, '- The label printer’s invoice comes on the 3rd, and goes straight to books.'],
      ['memory/shared.md', END, '- The office is closed from 24 to 27 December.'],
    ],
  },
  {
    name: 'books',
    runtime: 'openclaw@2026.3.13',
    // Its runtime was never connected.
    calls: [],
    work: [],
    overnight: [
      [
        'MEMORY.md',
        END,
        '\n## Card payouts\n\n- Payouts arrive two working days after the sale, less the fee.\n- A chargeback is booked on the day of the notice, not of the order.',
      ],
    ],
  },
];
