// Format 1 gave a trailer only to the commits that could be undone. This is the one place that reads a commit's wording.

export function releasedKindOf(message: string): 'import' | 'task' | 'rule' | undefined {
  if (message.startsWith('Add the agent')) return 'import';
  if (message.startsWith('Close the task')) return 'task';
  return message.startsWith('Take in ') ? 'rule' : undefined;
}

export const releasedLogEntries = (message: string): number =>
  Number(/^Take in ([\d,]+) log entr/.exec(message)?.[1]?.replaceAll(',', '') ?? 0);
