import { z } from 'zod';
import { StewardError, type Problem } from '../../../shared/base/errors.ts';
import { parseDuration } from '../../../shared/base/text/time.ts';
import { loadAgent } from '../../fleet/agents/agent.ts';
import { acceptLedgerLoss, readLedgerRecord } from '../../fleet/ledger/chains.ts';
import { verifyFleetLedgers, verifyWorkspaceLedger } from '../../fleet/ledger/verify.ts';
import { replayAgent } from '../../fleet/memory/replay.ts';
import { command } from './command.ts';
import { fleetEdit, fleetQuery } from './fleet-command.ts';

const agent = z.string();

function parseReplayTime(text: string, now: Date): Date | 'now' {
  const age = parseDuration(text.replace(/ ago\s*$/, ''));
  if (age !== undefined) return new Date(now.getTime() - age);
  if (text.trim() === 'now') return 'now';
  // A date alone means the end of that day. JavaScript would read it as midnight UTC, and guess at other formats.
  const isoText = text
    .trim()
    .replace(' ', 'T')
    .replace(/^[\d-]{10}$/, '$&T23:59:59.999');
  const time = new Date(/^\d{4}-\d\d-\d\dT\d\d:\d\d/.test(isoText) ? isoText : NaN);
  // Check the date too, because JavaScript reads 30 February as a day in March.
  if (!Number.isNaN(time.getTime()) && z.iso.date().safeParse(isoText.slice(0, 10)).success) return time;
  throw new StewardError(
    'invalid',
    `"${text}" is not a valid time.`,
    'Write it as 2026-03-23T09:00 (add Z for UTC), "2h ago" or "now".',
  );
}

export const ledgerCommands = {
  'ledger.verify': fleetQuery({}, verifyFleetLedgers),

  'ledger.verifyHere': command(z.object({ workspace: z.string() }), (context, { workspace }) =>
    verifyWorkspaceLedger(context, workspace),
  ),

  'ledger.accept': fleetEdit({ agent }, async (fleet, input) => {
    await acceptLedgerLoss(fleet, input.agent);
    const { fault } = readLedgerRecord(fleet, input.agent);
    const problem: Problem | undefined = fault && {
      kind: 'refused',
      message: `The ledger is still not valid. ${fault.message}`,
      next: 'On its machine, run `steward ledger verify --workspace DIR`, and move away the folder that it names. Then sync, pull, and accept again.',
    };
    return { agent: input.agent, problem };
  }),

  'ledger.replay': fleetQuery({ agent, at: z.string() }, async (fleet, input) =>
    replayAgent(fleet, await loadAgent(fleet, input.agent), parseReplayTime(input.at, fleet.context.now())),
  ),
};
