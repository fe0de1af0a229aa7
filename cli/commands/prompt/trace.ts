import fs from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../../shared/base/collections.ts';
import { StewardError } from '../../../shared/base/errors.ts';
import { CONFIG_FILE } from '../../../shared/base/paths/fleet-layout.ts';
import { summarizeTrace } from '../../../shared/preview/trace/summary.ts';
import { getCellLabel, type TraceCell } from '../../../shared/preview/trace/trace.ts';
import type { CliCommand } from '../../common/command.ts';
import type { Lines } from '../../common/output.ts';

/** Session kinds with the same result share a line. */
function formatTrace(cells: readonly TraceCell[]): Lines {
  const formatCells = ([cell, ...others]: TraceCell[]): Lines =>
    cell && [
      `   ${getCellLabel(cell).padEnd(10)}  ${[cell, ...others].map(({ session }) => session).join(', ')}`,
      `${' '.repeat(15)}${cell.reason}${cell.path ? ` (${cell.path}:${cell.line})` : ''}`,
    ];
  const agents = [...groupBy(cells, (cell) => cell.agent)].map(([agent, agentCells]) => [
    '',
    agent,
    [...groupBy(agentCells, (cell) => cell.reason).values()].map(formatCells),
  ]);
  return [summarizeTrace(cells).headline, agents];
}

export function addTraceCommand(program: CliCommand): void {
  program
    .fleetCommand('trace')
    .description('Find out which agents get a phrase in their prompt. It shows each session kind, with the reason.')
    .argument('<text...>', 'the phrase; case, spacing and line breaks do not matter')
    .example('steward trace "payroll runs on the 25th"')
    .handle(async (run, words: string[]) => {
      if (!fs.existsSync(path.join(run.root, CONFIG_FILE)))
        throw new StewardError(
          'missing',
          `${run.root} is not a fleet: it has no ${CONFIG_FILE}.`,
          'Run this in the fleet’s folder, or give --fleet.',
        );
      const trace = await run.call('trace.find', { root: run.root, text: words.join(' ') });
      return { json: trace, lines: formatTrace(trace.cells) };
    });
}
