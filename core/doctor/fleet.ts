// The checks on the steward's computer. They change nothing but for fetching objects.
import fs from 'node:fs';
import { thresholdsOf } from '../../shared/alerts/thresholds.ts';
import { secretNote } from '../../shared/secrets/secret.ts';
import type { Context } from '../context.ts';
import { Fleet } from '../fleet/fleet.ts';
import { heldKeyOf, keyFile, publicKeyOf, signingKeyOf } from '../fleet/key.ts';
import { pushedProblem, pushedTo } from '../fleet/pushed.ts';
import { linkOf } from '../fleet/records.ts';
import { remoteAt } from '../git/address.ts';
import { falseAlarmHint, undeployedSecrets } from '../secrets/fleet.ts';
import { loadAgents, type Agent } from '../sync/agent.ts';
import { agentBranch } from '../sync/branches.ts';
import { Membership } from '../sync/membership.ts';
import { distrustOf } from '../sync/pull.ts';
import { fleetRemote, publicRemote } from '../sync/routes.ts';
import { readSnapshot } from '../sync/snapshots.ts';
import { checking, curedBy, fault, ok, warning, type Finding } from './finding.ts';
import { snapshotFindings } from './snapshot.ts';
import { checkStore } from './store.ts';
import { examineWorkspace } from './workspace.ts';

function keyFinding(fleet: Fleet): Finding {
  if (!publicKeyOf(fleet)) return ok('Key', 'The fleet gets one at its first deployment.');
  const file = keyFile(fleet, signingKeyOf(fleet).publicKey);
  const isOpen = process.platform !== 'win32' && (fs.statSync(file).mode & 0o077) !== 0;
  return isOpen
    ? fault('Key', { message: `Other users can read ${file}.`, next: 'Run `chmod 600` on it.' })
    : ok('Key', 'This computer can sign deployments.');
}

async function linkedFindings(context: Context, folder: string): Promise<Finding[]> {
  if (fs.existsSync(folder) && !new Membership(context, folder).joined)
    return [
      curedBy(
        { kind: 'retry' },
        fault('State', {
          message: `This computer has lost its sync state for ${folder}.`,
          next: 'Run `steward pull`, which links it again.',
        }),
      ),
    ];
  // It syncs only while Steward is open, so its silence means nothing.
  return (await examineWorkspace(context, folder)).filter(
    ({ check, verdict }) => check !== 'Sign of life' && (verdict !== 'ok' || check === 'Workspace'),
  );
}

async function agentFindings(fleet: Fleet, { standing: { name }, record, reported }: Agent): Promise<Finding[]> {
  const { context, store } = fleet;
  const [linked, address] = [linkOf(fleet, name), publicRemote(fleet, name)];
  if (linked) return linkedFindings(context, linked);
  const distrust = await distrustOf(fleet, name);
  if (distrust) return [curedBy(distrust.newMachine ? { kind: 'trust' } : undefined, fault('Machine', distrust))];

  // The remote may have heard from it since the last pull.
  const tips = address
    ? await remoteAt(context, address)
        .fetch(store, [agentBranch(name)])
        .catch(() => undefined)
    : undefined;
  const tip = tips?.get(agentBranch(name));
  if (tips && !tip && reported)
    return [
      curedBy(
        { kind: 'invite' },
        fault('Machine', {
          message: `It has never reported to ${address}, so it may still sync with another remote.`,
          next: `Run \`steward invite ${name}\`, and its line on that machine.`,
        }),
      ),
    ];
  const read = tip ? await readSnapshot(store, tip, name, record.machine) : undefined;
  const newest = read && !('fault' in read) ? read : reported;
  if (!newest)
    return [
      curedBy(
        { kind: 'invite' },
        warning(
          'Machine',
          'None has joined yet.',
          `Run \`steward invite ${name}\`, and its line on the agent’s machine.`,
        ),
      ),
    ];
  return [
    ...newest.snapshot.faults.map((message) =>
      fault('Sync', { message, next: 'Run `steward doctor` in its workspace, on its machine.' }),
    ),
    ...snapshotFindings(newest.snapshot, newest.manifest.time, context.now(), thresholdsOf(fleet.config.alerts).silent),
  ];
}

export function examineFleet(context: Context, root: string): Promise<Finding[]> {
  return checking('Fleet', async () => {
    const fleet = Fleet.read(context, root);
    await checkStore(fleet.store, 'Make a fresh copy with `steward clone`, and copy your markdown over it.');
    const findings = [
      ok('Store', 'The newest version of all that it holds reads whole.'),
      ...(await checking('Key', async () => keyFinding(fleet))).map((finding) =>
        finding.verdict === 'fault' && !heldKeyOf(fleet) ? curedBy({ kind: 'key' }, finding) : finding,
      ),
    ];
    for (const address of new Set([
      fleetRemote(fleet),
      ...Object.keys(fleet.config.agents).map((name) => publicRemote(fleet, name)),
    ])) {
      if (address)
        findings.push(
          ...(await checking('Remote', () =>
            remoteAt(context, address)
              .fetch(fleet.store, [])
              .then(() => ok('Remote', `${address} answers.`)),
          )),
        );
    }
    const [pushed, agents] = [await pushedTo(fleet), await loadAgents(fleet)];
    if (pushed) findings.push(curedBy({ kind: 'pushed' }, fault('Remote', pushedProblem(pushed))));
    for (const secret of await undeployedSecrets(fleet, agents))
      findings.push(
        curedBy(
          { kind: 'false-alarm', secret: secret.id },
          fault('Secret', { message: `${secretNote(secret)} Take it out.`, next: falseAlarmHint([secret]) }),
        ),
      );
    for (const agent of agents)
      findings.push(
        ...(await checking('Machine', () => agentFindings(fleet, agent))).map((finding) => ({
          ...finding,
          agent: agent.standing.name,
        })),
      );
    return findings;
  });
}
