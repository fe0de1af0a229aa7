// The checks on the steward's computer. They fetch git objects, and change nothing else.
import fs from 'node:fs';
import { secretNote } from '../../../shared/documents/secrets/secret.ts';
import { thresholdsOf } from '../../../shared/sync/fleet/thresholds.ts';
import { Membership } from '../../agent/workspace/membership.ts';
import { loadAgents, type Agent } from '../../fleet/agents/agent.ts';
import { fleetRemote, publicRemote } from '../../fleet/agents/routes.ts';
import { unheardSince } from '../../fleet/agents/unheard.ts';
import { damageOf } from '../../fleet/monitoring/damaged-records.ts';
import { unheardAlert } from '../../fleet/monitoring/sync.ts';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { heldKeyOf, keyFile, publicKeyOf, signingKeyOf } from '../../fleet/repository/key.ts';
import { linkOf } from '../../fleet/repository/records.ts';
import { falseAlarmHint } from '../../fleet/repository/secrets.ts';
import { undeployedSecrets } from '../../fleet/secrets/undeployed.ts';
import { fetchRemotes, type Fetched } from '../../fleet/sync/fetch.ts';
import { pushedProblem, pushedTo } from '../../fleet/sync/pushed.ts';
import { distrustOf } from '../../fleet/sync/take-in.ts';
import type { Context } from '../../platform/context.ts';
import { agentBranch } from '../../protocol/branches.ts';
import { readSnapshot } from '../../protocol/snapshots.ts';
import { diskFinding, REMOTE_UNCHECKED } from './disk.ts';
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
  // A linked folder syncs only while Steward is open, so a long time without a sync is normal.
  return (await examineWorkspace(context, folder)).filter(
    ({ check, verdict }) => check !== 'Sign of life' && (verdict !== 'ok' || check === 'Workspace'),
  );
}

function remoteFindings(fleet: Fleet, { unreachable }: Fetched): Finding[] {
  const addresses = [fleetRemote(fleet), ...Object.keys(fleet.config.agents).map((name) => publicRemote(fleet, name))];
  return [...new Set(addresses)].flatMap((address) => {
    const problem = unreachable.get(address ?? '');
    return problem ? fault('Remote', problem) : address ? ok('Remote', `${address} answers.`) : [];
  });
}

async function agentFindings(
  fleet: Fleet,
  { standing, record, reported, deployTip }: Agent,
  fetched: Fetched | undefined,
): Promise<Finding[]> {
  const { name } = standing;
  const { context, store } = fleet;
  const [linked, address] = [linkOf(fleet, name), publicRemote(fleet, name)];
  if (linked) return linkedFindings(context, linked);
  const distrust = await distrustOf(fleet, name);
  if (distrust) return [curedBy(distrust.newMachine ? { kind: 'trust' } : undefined, fault('Machine', distrust))];

  // The machine may have pushed a snapshot since the last pull.
  const tips = address && !fetched?.unreachable.has(address) ? fetched?.tips : undefined;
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
  const unheard = await unheardSince(fleet, name, newest?.snapshot, deployTip);
  if (unheard) {
    const alert = unheardAlert(fleet, standing, unheard);
    return [curedBy(alert.action, fault('Machine', alert))];
  }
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
    const disk = diskFinding(fleet.store.gitdir);
    const fetched = disk.verdict === 'ok' ? await fetchRemotes(fleet) : undefined;
    findings.push(
      disk,
      ...(fetched ? remoteFindings(fleet, fetched) : [REMOTE_UNCHECKED]),
      ...damageOf(fleet).map(({ agent, ...damage }) => ({
        ...curedBy({ kind: 'repair' }, fault('Record', damage)),
        agent,
      })),
    );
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
        ...(await checking('Machine', () => agentFindings(fleet, agent, fetched))).map((finding) => ({
          ...finding,
          agent: agent.standing.name,
        })),
      );
    return findings;
  });
}
