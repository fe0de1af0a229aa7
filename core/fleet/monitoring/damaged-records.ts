// Finds and repairs damage to Steward's own records in a fleet.
import fs from 'node:fs';
import { getAgentRecordPath } from '../../../shared/base/paths/fleet-layout.ts';
import { findDamage, REPAIR_HINT } from '../../platform/disk/damage.ts';
import { listDamagedDecisions } from '../agents/decisions.ts';
import { acceptLedgerLoss, readLedgerRecordOrThrow } from '../ledger/chains.ts';
import type { Fleet } from '../repository/fleet.ts';
import {
  getValidAgentRecordText,
  parseAgentRecord,
  readLocalRecordOrThrow,
  updateLocalRecord,
} from '../repository/records.ts';
import { listAlertRecords } from './notifications.ts';

export interface RecordDamage {
  readonly agent?: string | undefined;
  readonly message: string;
  readonly next: string;
  /** Call it inside `Fleet.edit`. */
  readonly repair: () => unknown;
}

interface RepairableRecord extends Pick<RecordDamage, 'agent' | 'repair'> {
  readonly read: () => unknown;
  /** A sentence that says what Steward does until the record is repaired. */
  readonly consequence: string;
}

const listRepairableRecords = (fleet: Fleet): RepairableRecord[] => [
  {
    read: () => readLocalRecordOrThrow(fleet),
    consequence: 'Until it is repaired, Steward finds linked folders through their own sync state.',
    repair: () => updateLocalRecord(fleet, {}),
  },
  ...listAlertRecords(fleet.root).map(({ file, read }) => ({
    read,
    consequence: 'Alerts that were snoozed or already reported are treated as new.',
    repair: () => fs.rmSync(file),
  })),
  ...Object.keys(fleet.config.agents).flatMap((agent): RepairableRecord[] => [
    {
      agent,
      read: () => parseAgentRecord(agent, fleet.files[getAgentRecordPath(agent)]),
      consequence: 'Steward uses its last valid version from the fleet’s history.',
      async repair() {
        fleet.write({ [getAgentRecordPath(agent)]: getValidAgentRecordText(fleet, agent) ?? null });
        await fleet.commit(`Repair the record of ${agent}`);
      },
    },
    {
      agent,
      read: () => readLedgerRecordOrThrow(fleet, agent),
      consequence:
        'The agent’s ledger cannot be checked, and is not shown. Repairing accepts the ledger in its current state.',
      repair: () => acceptLedgerLoss(fleet, agent),
    },
  ]),
];

export const findRecordDamage = (fleet: Fleet): RecordDamage[] => [
  ...listRepairableRecords(fleet).flatMap(({ agent, read, consequence, repair }) => {
    const damage = findDamage(read);
    return damage ? { agent, message: `${damage} ${consequence}`, next: REPAIR_HINT, repair } : [];
  }),
  ...listDamagedDecisions(fleet).map(({ agent, file, lastGood }) => ({
    agent,
    message: `The record of a decision is damaged: ${file}. ${lastGood ? 'Steward uses its last valid version.' : 'Steward ignores it.'}`,
    next: REPAIR_HINT,
    repair: () => fleet.commitEdits({ [file]: lastGood ?? null }, `Repair a decision about ${agent}`),
  })),
];
