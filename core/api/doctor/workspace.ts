// The checks on an agent's machine. They fetch git objects, and change nothing else.
import fs from 'node:fs';
import { StewardError } from '../../../shared/base/errors.ts';
import { pathsOf } from '../../../shared/base/paths/paths.ts';
import { profileFor } from '../../../shared/runtimes/runtimes.ts';
import { runtimeIn, type Snapshot } from '../../../shared/sync/protocol/snapshot.ts';
import { recordOn } from '../../agent/connect/connection.ts';
import { installedFor } from '../../agent/service/install.ts';
import { dueDeployments } from '../../agent/sync/due.ts';
import { joinedAt } from '../../agent/workspace/membership.ts';
import { hookReport } from '../../agent/connect/connection.ts';
import type { Joined, Membership } from '../../agent/workspace/membership.ts';
import { placesOf } from '../../agent/workspace/places.ts';
import { checkPresent, readWorkspace } from '../../agent/workspace/workspace.ts';
import type { Context } from '../../platform/context.ts';
import { damageIn } from '../../platform/disk/damage.ts';
import { existingFolder } from '../../platform/disk/folder.ts';
import { remoteAt } from '../../platform/git/address.ts';
import type { Oid } from '../../platform/git/formats.ts';
import { refOf } from '../../platform/git/remote.ts';
import { agentBranch, deployBranch } from '../../protocol/branches.ts';
import { readSnapshot, type StoredSnapshot } from '../../protocol/snapshots.ts';
import { diskFinding, REMOTE_UNCHECKED, spaceFindings } from './disk.ts';
import { checking, curedBy, fault, ok, warning, type Finding } from './finding.ts';
import { snapshotFindings } from './snapshot.ts';
import { checkStore } from './store.ts';

async function lastSnapshot({ store, folder }: Membership, { agent, fleet }: Joined): Promise<StoredSnapshot> {
  const rejoin = fleet ? 'the fleet links it again by itself' : 'run the `steward agent join` line again';
  const cure = `Delete ${folder}, and ${rejoin}. The workspace is not touched by that.`;
  await checkStore(store, cure);
  const tip = await store.readRef(refOf(agentBranch(agent)));
  const read = tip ? await readSnapshot(store, tip, agent) : { fault: 'it holds no snapshot' };
  if ('fault' in read)
    throw new StewardError('invalid', `This machine’s sync state cannot be used: ${read.fault}.`, cure);
  return read;
}

function workspaceFinding({ workspace, setting }: Joined, snapshot: Snapshot): Finding {
  existingFolder(workspace);
  const places = placesOf(profileFor(snapshot.rules.runtime), workspace, setting?.roots);
  checkPresent(
    places,
    readWorkspace(places, { globs: snapshot.rules.paths, tracked: pathsOf(snapshot.files) }),
    snapshot,
  );
  return ok('Workspace', `${workspace} is there.`);
}

async function branchFinding(
  { store, key }: Membership,
  { agent, fleet }: Joined,
  own: Oid,
  remote: Oid | undefined,
): Promise<Finding> {
  if (!remote || (await store.contains(own, remote)))
    return ok('State', 'It is level with its own branch on the remote.');
  const read = await readSnapshot(store, remote, agent);
  if ('fault' in read)
    return warning(
      'State',
      `Someone else has pushed to its branch: ${read.fault}.`,
      'The next sync goes on over that. Check who can push to the remote.',
    );
  if (read.manifest.key !== key.publicKey)
    return fault('State', {
      message: `Another machine has joined as "${agent}" since.`,
      next: fleet
        ? 'Sync only one of them: stop the other, or add this folder as an agent of its own.'
        : 'Sync only one of them. To make it this one, run its `steward agent join` line here again.',
    });
  return curedBy(
    fleet ? { kind: 'retry' } : undefined,
    fault('State', {
      message: 'It is behind its own branch, as after a restore from a backup.',
      next: `Run \`steward ${fleet ? 'pull' : 'agent sync'}\`. It catches up, and undoes no deployment.`,
    }),
  );
}

function recordFindings(membership: Membership, tip: Oid): Finding[] {
  const records: [read: () => unknown, next: string][] = [
    [
      () => membership.writtenSince(tip),
      'Delete that file, and sync. Then look in the inbox for a line that stands twice.',
    ],
    [() => recordOn(membership.desk), 'Delete that file, and run `steward agent connect` again.'],
    [() => installedFor(membership), 'Delete that file, and run `steward agent install` again.'],
  ];
  return records.flatMap(([read, next]) => {
    const message = damageIn(read);
    return message ? fault('Record', { message, next }) : [];
  });
}

function serviceFinding(membership: Membership): Finding {
  const installed = installedFor(membership);
  if (!installed)
    return warning(
      'Service',
      'Steward has installed none, so only you or cron sync this workspace.',
      'Run `steward agent install`.',
    );
  const gone = [installed.file, ...installed.command.slice(0, 2)].find((file) => !fs.existsSync(file));
  return gone
    ? fault('Service', { message: `It needs ${gone}, which is gone.`, next: 'Run `steward agent install` again.' })
    : ok('Service', `${installed.file} is installed.`);
}

/** The runtime's config may have changed since the last sync. */
async function withHookAsItIs(
  context: Context,
  membership: Membership,
  joined: Joined,
  snapshot: Snapshot,
): Promise<Snapshot> {
  const { machine } = snapshot;
  if (!machine || !fs.existsSync(joined.workspace)) return snapshot;
  return {
    ...snapshot,
    machine: { ...machine, hook: await hookReport(context, membership, joined, profileFor(runtimeIn(snapshot))) },
  };
}

export function examineWorkspace(context: Context, folder: string): Promise<Finding[]> {
  return checking('State', async () => {
    const damage = damageIn(() => joinedAt(context, folder));
    if (damage)
      return fault('State', {
        message: damage,
        next: 'Delete that file. Then run `steward invite NAME` in the fleet and its line here, or `steward pull` for a linked folder.',
      });
    const { membership, joined } = joinedAt(context, folder);
    const { agent, remote } = joined;
    const { oid, snapshot, manifest } = await lastSnapshot(membership, joined);
    if (snapshot.rules.retired)
      return warning(
        'State',
        `${agent} has been retired, so nothing syncs.`,
        '`steward agent uninstall` removes its service.',
      );
    const damaged = recordFindings(membership, oid);
    if (damaged.length > 0) return damaged;
    const disk = diskFinding(membership.folder);
    return [
      disk,
      ...(disk.verdict === 'ok' ? spaceFindings(joined.workspace) : []),
      ...(await checking('Workspace', async () => workspaceFinding(joined, snapshot))),
      ...(await checking('Remote', async () => {
        if (disk.verdict !== 'ok') return REMOTE_UNCHECKED;
        const tips = await remoteAt(context, remote).fetch(membership.store, [agentBranch(agent), deployBranch(agent)]);
        const { refused } = await dueDeployments(membership, joined, tips.get(deployBranch(agent)), snapshot);
        return [
          ok('Remote', `${remote} answers.`),
          await branchFinding(membership, joined, oid, tips.get(agentBranch(agent))),
          ...(refused ? [fault('Deployment', refused)] : []),
        ];
      })),
      ...(joined.fleet ? [] : await checking('Service', async () => serviceFinding(membership))),
      ...snapshotFindings(
        await withHookAsItIs(context, membership, joined, snapshot),
        manifest.time,
        context.now(),
      ).map((finding) =>
        finding.check === 'Sign of life' && finding.next
          ? { ...finding, next: 'Run `steward agent sync`, and look at the service’s log if one is installed.' }
          : finding,
      ),
    ];
  });
}
