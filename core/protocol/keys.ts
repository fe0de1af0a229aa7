import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify, type KeyObject } from 'node:crypto';
import fs from 'node:fs';
import { assertDefined, StewardError } from '../../shared/base/errors.ts';
import { memoizeRecent } from '../../shared/base/memoize.ts';
import { writeAtomically } from '../platform/disk/atomic.ts';

/** An Ed25519 public key, in base64url. */
export type PublicKey = string;
export const PUBLIC_KEY = /^[\w-]{43}$/;

export class SigningKey {
  readonly publicKey: PublicKey;

  private constructor(private readonly key: KeyObject) {
    this.publicKey = assertDefined(createPublicKey(key).export({ format: 'jwk' }).x);
  }

  static generate(): SigningKey {
    return new SigningKey(generateKeyPairSync('ed25519').privateKey);
  }

  static load(file: string): SigningKey | undefined {
    if (!fs.existsSync(file)) return undefined;
    const pem = fs.readFileSync(file, 'utf8');
    try {
      return SigningKey.#parse(pem);
    } catch {
      throw new StewardError('invalid', `The key in ${file} is damaged.`, 'Restore that file from a backup.');
    }
  }

  /** Cached, because parsing a key takes longer than signing with it, and every commit needs it. */
  static readonly #parse = memoizeRecent(8, (pem: string) => new SigningKey(createPrivateKey(pem)));

  save(file: string): this {
    writeAtomically(file, this.key.export({ format: 'pem', type: 'pkcs8' }), 0o600);
    return this;
  }

  sign(text: string): string {
    return sign(null, Buffer.from(text), this.key).toString('base64url');
  }
}

const importPublicKey = memoizeRecent(8, (x: PublicKey) =>
  createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } }),
);

export function isSignedBy(key: PublicKey, text: string, signature: string): boolean {
  return verify(null, Buffer.from(text), importPublicKey(key), Buffer.from(signature.trim(), 'base64url'));
}
