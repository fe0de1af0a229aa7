import { isDeepStrictEqual } from 'node:util';
import { isTable, listOf, tableOf, type Table } from '../../../shared/base/table.ts';
import { mergeKeepingBoth } from '../../../shared/sync/merge/merge-files.ts';
import { rulesOf, rulesSchema, type Rules } from '../../../shared/sync/protocol/deployment.ts';

const has = (list: readonly unknown[], item: unknown): boolean => list.some((each) => isDeepStrictEqual(each, item));

/** Where both changed one value, theirs stands. */
function merged(base: unknown, ours: unknown, theirs: unknown): unknown {
  if (isDeepStrictEqual(theirs, base)) return ours;
  if (Array.isArray(ours) && Array.isArray(theirs)) {
    const old = listOf(base);
    const kept = listOf(theirs).filter((item) => has(ours, item) || !has(old, item));
    return [...kept, ...listOf(ours).filter((item) => !has(old, item) && !has(theirs, item))];
  }
  return isTable(ours) && isTable(theirs) ? mergedTable(isTable(base) ? base : {}, ours, theirs) : theirs;
}

const mergedTable = (base: Table, ours: Table, theirs: Table): Table =>
  Object.fromEntries(
    Object.keys({ ...ours, ...theirs }).map((key) => [key, merged(base[key], ours[key], theirs[key])]),
  );

/** The rules with both computers' changes to `base`. The next deployment sends them as the merged fleet has them. */
export function mergeRules(base: Rules, ours: Rules, theirs: Rules): Rules {
  const asFile = ({ block }: Rules): Record<string, string> => ({ 'block.md': block });
  const { files } = mergeKeepingBoth(asFile(base), asFile(ours), asFile(theirs));
  const { policies, ...rest } = mergedTable(rulesOf(base), rulesOf(ours), rulesOf(theirs));
  return rulesSchema.parse({
    ...rest,
    policies: Object.fromEntries(Object.entries(tableOf(policies)).filter(([, policy]) => policy !== undefined)),
    // A custom runtime is a table too, but half of each would describe neither.
    runtime: isDeepStrictEqual(theirs.runtime, base.runtime) ? ours.runtime : theirs.runtime,
    block: files['block.md'] ?? '',
  });
}
