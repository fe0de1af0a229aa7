// Lists the secrets that stop text from syncing, in the fleet's files and on the machines.
import { agentFolder, CONFIG_FILE, isEdited, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import { pickFiles } from '../../../shared/base/paths/paths.ts';
import type { Secret } from '../../../shared/documents/secrets/secret.ts';
import type { Agent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { sieveFor } from '../repository/secrets.ts';

/** Finds secrets in the fleet's files. Ignores any that were already deployed, or that came from an accepted change. */
export async function undeployedSecrets(fleet: Fleet, agents: readonly Agent[]): Promise<Secret[]> {
  const known = agents.flatMap(({ standing: { decided, expected }, last }) => [
    ...[last?.approved ?? {}, decided.base, expected.files].flatMap((files) => Object.values(files)),
    ...expected.holds.map(({ after }) => after ?? ''),
  ]);
  const sent = new Set(known);
  const places = [CONFIG_FILE, SHARED_FOLDER, ...agents.map(({ standing }) => agentFolder(standing.name))];
  const fresh = pickFiles(
    fleet.files,
    (file) => isEdited(file) && places.some((place) => file.startsWith(place)) && !sent.has(fleet.files[file] ?? ''),
  );
  return [...(await sieveFor(fleet, () => known).secretsIn(fresh)).values()].flat();
}

export interface HeldSecret extends Secret {
  /** Absent if the secret is in the fleet's own files. */
  readonly agent?: string;
  /** True if it is marked as a false alarm, but the machine has not received that setting yet. */
  readonly cleared: boolean;
}

export async function heldSecrets(fleet: Fleet, agents: readonly Agent[]): Promise<HeldSecret[]> {
  const onMachines = agents.flatMap(({ standing: { name, expected } }) =>
    expected.secrets.map((secret) => ({ ...secret, agent: name })),
  );
  return [...(await undeployedSecrets(fleet, agents)), ...onMachines].map((secret) => ({
    ...secret,
    cleared: fleet.config.falseAlarms.includes(secret.id),
  }));
}

