import path from 'node:path';
import { StewardError } from '../../shared/errors.ts';
import { PUBLIC_KEY_FILE } from '../../shared/fleet/layout.ts';
import { shortHash } from '../../shared/text/hash.ts';
import { PUBLIC_KEY, SigningKey, type PublicKey } from '../sync/keys.ts';
import type { Fleet } from './fleet.ts';

const keyFile = ({ context }: Fleet, publicKey: PublicKey): string =>
  path.join(context.stateFolder, 'keys', `${shortHash(publicKey)}.pem`);

export function publicKeyOf(fleet: Fleet): PublicKey | undefined {
  const key = fleet.files[PUBLIC_KEY_FILE]?.trim();
  if (key === undefined || PUBLIC_KEY.test(key)) return key;
  throw new StewardError('invalid', `${PUBLIC_KEY_FILE} is damaged.`, 'Restore it from the fleet’s history.');
}

/** A fleet that was put together by hand gets its key when it first needs one. */
export function ensurePublicKey(fleet: Fleet): PublicKey {
  const known = publicKeyOf(fleet);
  if (known) return known;
  const key = SigningKey.generate();
  key.save(keyFile(fleet, key.publicKey));
  fleet.write({ [PUBLIC_KEY_FILE]: `${key.publicKey}\n` });
  return key.publicKey;
}

export function signingKeyOf(fleet: Fleet): SigningKey {
  const file = keyFile(fleet, ensurePublicKey(fleet));
  const key = SigningKey.load(file);
  if (key) return key;
  throw new StewardError(
    'missing',
    'This computer does not have the key that signs this fleet’s deployments.',
    `Copy keys/${path.basename(file)} from Steward’s folder on the computer that made the fleet to ${file}.`,
  );
}
