import type { Alert } from './alert.ts';

/** Discord takes 2,000 characters, and a line is at most 100. */
export const MOST_IN_A_MESSAGE = 18;

/** Slack reads `text` and Discord `content`. It names agents and kinds of trouble, and quotes nothing that anyone wrote. */
export function webhookBody(fleet: string, alerts: readonly Pick<Alert, 'agent' | 'label' | 'tone'>[]): object {
  const lines = alerts.map(
    ({ agent, label, tone }) => `${tone === 'red' ? '🔴' : '🟠'} ${agent ?? 'The fleet'}: ${label}`,
  );
  // Slack would take these three for markup, such as a mention of everyone.
  const text = [`Steward: ${fleet.replace(/[<>&]/g, ' ').slice(0, 100)} needs you.`, ...lines].join('\n');
  return { text, content: text, allowed_mentions: { parse: [] } };
}
