const parseVersion = (version: string): number[] => (/\d+(?:\.\d+)*/.exec(version)?.[0] ?? '').split('.').map(Number);

/** Compares only as many parts as `bound` has, so that 24.3.1 equals 24. */
export function compareVersions(version: string, bound: string): number {
  const parts = parseVersion(version);
  return parseVersion(bound).reduce((order, part, index) => order || (parts[index] ?? 0) - part, 0);
}

function satisfiesComparator(version: string, comparator: string): boolean {
  const [, operator = '', bound] = /^(>=|<=|[<>=^~])?v?(\d+(?:\.\d+)*)/.exec(comparator) ?? [];
  // Accept syntax that is not understood here. The runtime will report a mismatch itself.
  if (bound === undefined) return true;
  const order = compareVersions(version, bound);
  if (operator === '^' || operator === '~') {
    const fixed = bound.split('.').slice(0, operator === '^' ? 1 : 2);
    return order >= 0 && compareVersions(version, fixed.join('.')) === 0;
  }
  if (order === 0) return operator !== '<' && operator !== '>';
  return operator.startsWith(order > 0 ? '>' : '<');
}

/** `range` is in the syntax of a package's `engines`, such as `>=22.14 <23 || ^24`. */
export const satisfiesVersionRange = (version: string, range: string): boolean =>
  range.split('||').some(
    (choice) =>
      choice.includes(' - ') ||
      choice
        .replace(/(?<=[<>=^~])\s+/g, '')
        .split(/\s+/)
        .every((comparator) => satisfiesComparator(version, comparator)),
  );
