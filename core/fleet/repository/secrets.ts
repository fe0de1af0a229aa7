// Checks for secrets on the steward's computer. The fleet's history is pushed, so no secret may be committed.
import { StewardError } from '../../../shared/base/errors.ts';
import { shortHash } from '../../../shared/base/text/hash.ts';
import { describeSecret, type ReportedSecret } from '../../../shared/documents/secrets/secret.ts';
import { SecretFilter } from '../../platform/secrets/filter.ts';
import { scanForSecrets } from '../../platform/secrets/scan.ts';
import type { Fleet } from './fleet.ts';

/** `getTexts` returns texts whose secrets are ignored, because they are already on the remote or in the history. A secret's id is a plain hash, so it is stored only for a false alarm. */
export const createFleetSecretFilter = (fleet: Fleet, getTexts: () => readonly string[] = () => []): SecretFilter =>
  new SecretFilter((value) => shortHash('false alarm', value), fleet.config.falseAlarms, getTexts);

export const formatFalseAlarmHint = (secrets: readonly ReportedSecret[]): string =>
  `If it is not a secret, run \`steward secrets --false-alarm ${[...new Set(secrets.map(({ id }) => id))].join(' ')}\`.`;

export const createSecretError = (outcome: string, secrets: readonly ReportedSecret[]): StewardError =>
  new StewardError(
    'refused',
    [outcome, ...secrets.map(describeSecret)].join(' '),
    `Remove it. ${formatFalseAlarmHint(secrets)}`,
    [...new Set(secrets.map(({ id }) => id))],
  );

/** Checks text that is stored in the history but not in a file, such as a reason. `label` starts the error message. */
export async function checkNoSecret(label: string, text: string | undefined): Promise<void> {
  if (text && (await scanForSecrets(text)).length > 0)
    throw new StewardError(
      'refused',
      `${label} contains what looks like a secret, which would be stored in the fleet’s history.`,
      'Remove the secret, and try again.',
    );
}
