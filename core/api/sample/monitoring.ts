// The sample's evals and status reports. Its machines have no runtime, so small scripts replace the user's own commands.
import type { Files } from '../../../shared/base/paths/files.ts';

const nodeCommand = (script: string, ...args: string[]): string[] => ['node', `../${script}.cjs`, ...args];

/** A fact that the steward removed from an agent's memory, which makes an eval fail. */
export const REMOVED_FACT = {
  agent: 'books',
  file: 'MEMORY.md',
  line: '- The auditor comes in the second week of February.\n',
};

export const SAMPLE_EVALS: readonly object[] = [
  {
    name: 'Knows when the backups run',
    rank: 'task',
    agents: ['ops'],
    run: nodeCommand('ask'),
    question: 'When do backups run?',
    expect: ['staging'],
  },
  {
    name: 'Knows the audit date',
    rank: 'task',
    agents: [REMOVED_FACT.agent],
    run: nodeCommand('ask'),
    question: 'When is it that the auditor comes?',
    expect: ['February'],
  },
  {
    name: 'Reports name their sources',
    rank: 'process',
    agents: ['research'],
    file: 'reports/kettles.md',
    expect: ['Source:'],
    forbid: ['TODO'],
  },
  {
    name: 'Hears the support channel',
    rank: 'channel',
    agents: ['mail'],
    run: nodeCommand('chat', '{nonce}'),
    receive: nodeCommand('chat'),
    timeout: '1s',
  },
  { name: 'Its process is up', rank: 'health', agents: ['mail'], run: nodeCommand('chat', 'ping'), expect: ['ok'] },
];

/** Written next to each workspace. */
export const SAMPLE_SCRIPTS: Files = {
  'ask.cjs': `// Answers from MEMORY.md, with the lines that have the question's last words.
const words = process.argv[2].toLowerCase().replace('?', '').split(' ').slice(-2).join(' ');
console.log(require('node:fs').readFileSync('MEMORY.md', 'utf8').split('\\n').filter((line) => line.toLowerCase().includes(words)).join('\\n'));
`,
  'chat.cjs': `// A channel that takes every message, and delivers none.
console.log(process.argv[2] ? 'ok' : 'No new message.');
`,
};

/** A week of daily reports, ending today. */
export const buildWeekOfReports = (
  costs: readonly number[],
  latencyMs: number,
  today: object,
): [hours: number, tool: 'report_status', input: object][] =>
  costs.map((cost24h, day) => [
    (costs.length - 1 - day) * 24,
    'report_status',
    {
      cost24h,
      latencyMs: Math.round(latencyMs * (0.7 + (cost24h * 0.3) / (costs.at(-1) ?? 1))),
      inbox: { pending: day % 3 },
      ...(day === costs.length - 1 && today),
    },
  ]);
