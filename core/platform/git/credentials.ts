// Finds the password for an HTTP(S) remote. Passwords are never written into a fleet, an address or a message.
import path from 'node:path';
import { z } from 'zod';
import { StewardError } from '../../../shared/base/errors.ts';
import { pickByKey } from '../../../shared/base/paths/files.ts';
import type { LocalSystem } from '../context.ts';
import { formatSchema, readRecord, writeRecord } from '../disk/json.ts';
import { runGit } from './system.ts';

const HELPER_TIMEOUT_SECONDS = 30;

const tokensSchema = z.object({ format: formatSchema, tokens: z.record(z.string(), z.string()) });
const getTokensFile = ({ stateFolder }: LocalSystem): string => path.join(stateFolder, 'tokens.json');
const readTokens = (system: LocalSystem): Record<string, string> =>
  readRecord(tokensSchema, getTokensFile(system))?.tokens ?? {};

/** Removes the user name and trailing slashes. */
export function normalizeRemoteUrl(address: string): string {
  const { origin, pathname } = new URL(address);
  return (origin + pathname).replace(/\/+$/, '');
}

/** For the desktop app and for services, where a variable is hard to set. Returns the URL that the token is stored under. */
export function storeToken(system: LocalSystem, address: string, token: string | undefined): string {
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    throw new StewardError(
      'invalid',
      'Only an http:// or https:// remote takes a token.',
      'Give the remote’s address as it is written in steward.yaml.',
    );
  const url = normalizeRemoteUrl(address);
  const tokens = {
    ...pickByKey(readTokens(system), (other) => other !== url),
    ...(token !== undefined && { [url]: token }),
  };
  writeRecord(getTokensFile(system), { tokens }, 0o600);
  return url;
}

export interface Credential {
  readonly user: string;
  readonly password: string;
}

export function getTokenCredential(system: LocalSystem, address: string): Credential | undefined {
  const password = readTokens(system)[normalizeRemoteUrl(address)] ?? system.remoteToken;
  return password ? { user: decodeURIComponent(new URL(address).username) || 'steward', password } : undefined;
}

/** Only reads from git's credential helpers, so a password that fails is not erased from them. */
export async function askCredentialHelper(system: LocalSystem, address: string): Promise<Credential | undefined> {
  const outcome = await runGit(system, ['-c', 'core.askPass=', 'credential', 'fill'], HELPER_TIMEOUT_SECONDS, {
    input: `url=${new URL(address).href}\n\n`,
  });
  const field = (name: string): string | undefined =>
    outcome.kind === 'done' ? new RegExp(`^${name}=(.*)$`, 'm').exec(outcome.output)?.[1] : undefined;
  const [user = '', password] = [field('username'), field('password')];
  return password ? { user, password } : undefined;
}
