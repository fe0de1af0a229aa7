import { StewardError } from '../../../shared/base/errors.ts';
import type { Alert } from '../../../shared/monitoring/alerts/alert.ts';
import { webhookBody } from '../../../shared/monitoring/alerts/webhook.ts';
import { codeOf } from '../../platform/disk/errors.ts';

const PATIENCE_MS = 15_000;

/** No error has more of the address than its host, since the rest is a secret. */
export async function post(address: string, fleet: string, alerts: readonly Alert[]): Promise<void> {
  const failed = (cause: string): StewardError =>
    new StewardError(
      'remote',
      `The webhook at ${new URL(address).host} ${cause}.`,
      'The alerts are kept, and sent once it takes them.',
    );
  const response = await fetch(address, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(webhookBody(fleet, alerts)),
    redirect: 'manual',
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch((error: unknown) => {
    throw failed(`did not answer (${codeOf(error instanceof Error && error.cause) ?? 'no reply'})`);
  });
  await response.body?.cancel();
  if (!response.ok) throw failed(`answered ${response.status}`);
}
