// Made-up files of a known shape, for tests that need something to be cut.

export const section = (title, lines = 20) =>
  `## ${title}\n\n${Array.from({ length: lines }, (_, n) => `- ${title} fact ${n + 1} is worth keeping for a later day.\n`).join('')}\n`;

export const topics = (from, to) =>
  Array.from({ length: to - from + 1 }, (_, n) => section(`Topic ${from + n}`)).join('');

export const PAYROLL = '- Payroll runs on the 25th, and never on a Sunday.';

/** About 26,000 characters, with the payroll line where a limit of 20,000 cuts. */
export const LONG_MEMORY = `# Memory\n\n${topics(1, 16)}## Money\n\n${PAYROLL}\n- Invoices go out on Fridays.\n\n${topics(17, 24)}`;

/** The field report's workspace: each file fits, and merged they are 26,000 characters against 20,000. */
export const BEFORE_THE_MERGE = {
  'AGENTS.md': `# Agents\n\n${topics(1, 14)}`,
  'TOOLS.md': `# Tools\n\n${Array.from({ length: 11 }, (_, n) => section(`Tool ${n + 1}`)).join('')}`,
  'SOUL.md': '# Soul\n\n- Tell the truth.\n',
};
