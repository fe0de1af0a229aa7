import { z } from 'zod';
import { openClawTurnInfoSchema } from '../../../shared/runtimes/openclaw/turn.ts';
import { promptSchema, recordReceipt, supplyApprovedCopies } from '../../agent/connect/receipts.ts';
import { command } from './command.ts';

export const receiptCommands = {
  'receipts.approvedCopies': command(openClawTurnInfoSchema.extend({ workspace: z.string() }), supplyApprovedCopies),
  'receipts.record': command(promptSchema, recordReceipt),
};
