import { createPrivateKey, createPublicKey, generateKeyPairSync, sign, verify, type KeyObject } from 'node:crypto';
import fs from 'node:fs';
import { StewardError, sure } from '../../shared/errors.ts';
import { writeAtomically } from '../disk/atomic.ts';

/** An Ed25519 public key, in base64url. */
export type PublicKey = string;
export const PUBLIC_KEY = /^[\w-]{43}$/;

export class SigningKey {
  readonly publicKey: PublicKey;

  private constructor(private readonly key: KeyObject) {
    this.publicKey = sure(createPublicKey(key).export({ format: 'jwk' }).x);
  }

  static generate(): SigningKey {
    return new SigningKey(generateKeyPairSync('ed25519').privateKey);
  }

  static load(file: string): SigningKey | undefined {
    if (!fs.existsSync(file)) return undefined;
    const pem = fs.readFileSync(file);
    try {
      return new SigningKey(createPrivateKey(pem));
    } catch {
      throw new StewardError('invalid', `The key in ${file} is damaged.`, 'Restore that file from a backup.');
    }
  }

  save(file: string): this {
    writeAtomically(file, this.key.export({ format: 'pem', type: 'pkcs8' }), 0o600);
    return this;
  }

  sign(text: string): string {
    return sign(null, Buffer.from(text), this.key).toString('base64url');
  }
}

export function isSignedBy(key: PublicKey, text: string, signature: string): boolean {
  const publicKey = createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x: key } });
  return verify(null, Buffer.from(text), publicKey, Buffer.from(signature.trim(), 'base64url'));
}
