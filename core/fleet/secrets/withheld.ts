// Lists the secrets that stop text from syncing, in the fleet's files and on the machines.
import { pickByKey } from '../../../shared/base/paths/files.ts';
import { CONFIG_FILE, getAgentFolder, isUserEditable, SHARED_FOLDER } from '../../../shared/base/paths/fleet-layout.ts';
import type { ReportedSecret } from '../../../shared/documents/secrets/secret.ts';
import type { LoadedAgent } from '../agents/agent.ts';
import type { Fleet } from '../repository/fleet.ts';
import { createFleetSecretFilter } from '../repository/secrets.ts';

/** Finds secrets in the fleet's files. Ignores any that were already deployed, or that came from an accepted change. */
export async function findUndeployedSecrets(fleet: Fleet, agents: readonly LoadedAgent[]): Promise<ReportedSecret[]> {
  const publishedTexts = agents.flatMap(({ syncState: { pendingEffects, expected }, last }) => [
    ...[last?.approved ?? {}, pendingEffects.base, expected.files].flatMap((files) => Object.values(files)),
    ...expected.holds.map(({ after }) => after ?? ''),
  ]);
  const textSet = new Set(publishedTexts);
  const prefixes = [CONFIG_FILE, SHARED_FOLDER, ...agents.map(({ syncState }) => getAgentFolder(syncState.name))];
  const unsent = pickByKey(
    fleet.files,
    (file) =>
      isUserEditable(file) && prefixes.some((place) => file.startsWith(place)) && !textSet.has(fleet.files[file] ?? ''),
  );
  return [...(await createFleetSecretFilter(fleet, () => publishedTexts).scanFiles(unsent)).values()].flat();
}

export interface WithheldSecret extends ReportedSecret {
  /** Absent if the secret is in the fleet's own files. */
  readonly agent?: string;
  /** True if it is marked as a false alarm, but the machine has not received that setting yet. */
  readonly cleared: boolean;
}

export async function listWithheldSecrets(fleet: Fleet, agents: readonly LoadedAgent[]): Promise<WithheldSecret[]> {
  const onMachines = agents.flatMap(({ syncState: { name, expected } }) =>
    expected.secrets.map((secret) => ({ ...secret, agent: name })),
  );
  return [...(await findUndeployedSecrets(fleet, agents)), ...onMachines].map((secret) => ({
    ...secret,
    cleared: fleet.config.falseAlarms.includes(secret.id),
  }));
}
