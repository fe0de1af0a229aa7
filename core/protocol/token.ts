import { z } from 'zod';
import { StewardError } from '../../shared/base/errors.ts';
import { AGENT_NAME_PATTERN } from '../../shared/base/paths/fleet-layout.ts';
import { shortHash } from '../../shared/base/text/hash.ts';
import { PUBLIC_KEY } from './keys.ts';

/** What a machine needs in order to join. None of it is secret. */
export const invitationSchema = z.object({
  remote: z.string().min(1),
  agent: z.string().regex(AGENT_NAME_PATTERN),
  stewardKey: z.string().regex(PUBLIC_KEY),
  /** The fleet's earlier keys. A machine that trusted one of them keeps its state when it joins again. */
  formerKeys: z.array(z.string().regex(PUBLIC_KEY)).optional(),
  /** Tells a machine which files are the agent's before its first deployment. Absent for a custom profile. */
  runtime: z.string().optional(),
});
export type Invitation = z.infer<typeof invitationSchema>;

const PREFIX = 'steward1';

export function createInvitationToken(invitation: Invitation): string {
  const body = Buffer.from(JSON.stringify(invitation)).toString('base64url');
  return `${PREFIX}.${body}.${shortHash(body)}`;
}

export function parseInvitationToken(token: string): Invitation {
  const invalid = (cause: string): StewardError =>
    new StewardError(
      'invalid',
      `The token ${cause}.`,
      'Run `steward invite NAME` in the fleet again, and copy the whole line.',
    );
  // Mail and chat programs wrap long lines.
  const [prefix = '', body = '', checksum, ...rest] = token.replace(/\s+/g, '').split('.');
  if (prefix !== PREFIX)
    throw invalid(
      /^steward\d+$/.test(prefix) ? 'comes from a newer version of Steward' : 'is not a Steward invitation',
    );
  if (checksum !== shortHash(body) || rest.length > 0) throw invalid('is damaged: part of it is missing or changed');
  try {
    return invitationSchema.parse(JSON.parse(Buffer.from(body, 'base64url').toString()));
  } catch {
    throw invalid('is damaged: it does not name a remote, an agent and a key');
  }
}
