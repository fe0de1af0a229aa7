import { z } from 'zod';
import { turnFactsSchema } from '../../../shared/documents/receipts/session.ts';
import { promptSchema, supplyApprovedCopies, takeReceipt } from '../../agent/connect/receipts.ts';
import { command } from './command.ts';

export const receiptCommands = {
  'receipts.supply': command(turnFactsSchema.extend({ workspace: z.string() }), supplyApprovedCopies),
  'receipts.take': command(promptSchema, takeReceipt),
};
