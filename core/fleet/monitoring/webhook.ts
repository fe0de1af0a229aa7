import { StewardError } from '../../../shared/base/errors.ts';
import type { Alert } from '../../../shared/monitoring/alerts/alert.ts';
import { getErrorCode } from '../../platform/disk/errors.ts';

const TIMEOUT_MS = 15_000;

/** Discord accepts 2,000 characters, and a line has at most 100. */
export const MAX_ALERTS_PER_MESSAGE = 18;

/** Slack reads `text`, and Discord reads `content`. The message has only names and labels, and never quotes a file. */
function buildWebhookBody(fleet: string, alerts: readonly Pick<Alert, 'agent' | 'label' | 'tone'>[]): object {
  const lines = alerts.map(
    ({ agent, label, tone }) => `${tone === 'red' ? '🔴' : '🟠'} ${agent ?? 'The fleet'}: ${label}`,
  );
  // Slack treats <, > and & as markup, which could mention everyone in a channel.
  const text = [`Steward: ${fleet.replace(/[<>&]/g, ' ').slice(0, 100)} needs your attention.`, ...lines].join('\n');
  return { text, content: text, allowed_mentions: { parse: [] } };
}

/** Errors name only the host, because the rest of the address is a secret. */
export async function postToWebhook(address: string, fleet: string, alerts: readonly Alert[]): Promise<void> {
  const failed = (cause: string): StewardError =>
    new StewardError(
      'remote',
      `The webhook at ${new URL(address).host} ${cause}.`,
      'Steward keeps the alerts, and will try to send them again.',
    );
  const response = await fetch(address, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(buildWebhookBody(fleet, alerts)),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: unknown) => {
    throw failed(`did not answer (${getErrorCode(error instanceof Error && error.cause) ?? 'no reply'})`);
  });
  await response.body?.cancel();
  if (!response.ok) throw failed(`answered with status ${response.status}`);
}
