// Finds and repairs damage to Steward's own records in a fleet.
import fs from 'node:fs';
import { recordFile } from '../../../shared/base/paths/fleet-layout.ts';
import { damageIn, REPAIR } from '../../platform/disk/damage.ts';
import { loadAgent } from '../agents/agent.ts';
import { damagedRecords } from '../agents/decisions.ts';
import { forgetHeads, storedWitness } from '../ledger/witness.ts';
import type { Fleet } from '../repository/fleet.ts';
import { agentRecordText, parseAgentRecord, storedLocalRecord, updateLocalRecord } from '../repository/records.ts';
import { alertRecords } from './record.ts';

interface StoredRecord {
  readonly agent?: string;
  readonly read: () => unknown;
  /** A sentence that says what Steward does until the record is repaired. */
  readonly meanwhile: string;
  readonly repair: () => unknown;
}

const recordsOf = (fleet: Fleet): StoredRecord[] => [
  {
    read: () => storedLocalRecord(fleet),
    meanwhile: 'Linked folders are found from their own sync state.',
    repair: () => updateLocalRecord(fleet, {}),
  },
  ...alertRecords(fleet.root).map(({ file, read }) => ({
    read,
    meanwhile: 'Alerts that were snoozed or told count as new.',
    repair: () => fs.rmSync(file),
  })),
  ...Object.keys(fleet.config.agents).flatMap((agent): StoredRecord[] => [
    {
      agent,
      read: () => parseAgentRecord(agent, fleet.files[recordFile(agent)]),
      meanwhile: 'Its last good version in the fleet’s history is used.',
      async repair() {
        fleet.write({ [recordFile(agent)]: agentRecordText(fleet, agent) ?? null });
        await fleet.commit(`Repair the record of ${agent}`);
      },
    },
    {
      agent,
      read: () => storedWitness(fleet, agent),
      meanwhile: 'Its ledger cannot be checked, and is not shown. The repair takes the ledger as it now is.',
      repair: async () => forgetHeads(fleet, agent, (await loadAgent(fleet, agent)).reported?.manifest.sets.ledger),
    },
  ]),
];

export interface Damage {
  readonly agent?: string | undefined;
  readonly message: string;
  readonly next: string;
  readonly repair: () => unknown;
}

export const damageOf = (fleet: Fleet): Damage[] => [
  ...recordsOf(fleet).flatMap(({ agent, read, meanwhile, repair }) => {
    const damage = damageIn(read);
    return damage ? { agent, message: `${damage} ${meanwhile}`, next: REPAIR, repair } : [];
  }),
  ...damagedRecords(fleet).map(({ agent, file, lastGood }) => ({
    agent,
    message: `The record of a decision is damaged: ${file}. ${lastGood ? 'Its last good version is used.' : 'It is passed over.'}`,
    next: REPAIR,
    repair: () => fleet.change({ [file]: lastGood ?? null }, `Repair a decision about ${agent}`),
  })),
];

/** Call it inside `Fleet.edit`. Returns a description of each damage that was repaired. */
export async function repairRecords(fleet: Fleet): Promise<string[]> {
  const damage = damageOf(fleet);
  for (const { repair } of damage) await repair();
  return damage.map(({ message }) => message);
}
