/** Swapping two adjacent characters counts as one edit. */
export function isWithinEditDistance(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (edits === 0) return false;
  if (a[0] === b[0]) return isWithinEditDistance(a.slice(1), b.slice(1), edits);
  const rests = [
    [a.slice(1), b],
    [a, b.slice(1)],
    [a.slice(1), b.slice(1)],
    ...(a[0] === b[1] && a[1] === b[0] ? [[a.slice(2), b.slice(2)]] : []),
  ];
  return rests.some(([left = '', right = '']) => isWithinEditDistance(left, right, edits - 1));
}
