// Tells a key that was meant for the text on screen from one that was meant for the text before it.

const DOUBLE_PRESS_MS = 200;
const REACTION_TIME_MS = 400;

let movedAt = -Infinity;
let frame = 0;

/** The time counts from the frame that shows the new view, because keys wait in a queue while it is rendered. */
export function recordViewMove(movedBy: 'user' | 'app'): void {
  cancelAnimationFrame(frame);
  movedAt = movedBy === 'app' ? Infinity : -Infinity;
  if (movedBy === 'app') frame = requestAnimationFrame(() => void (movedAt = performance.now()));
}

/** If the text needs a careful look, each early key starts the wait again, so that no run of quick keys gets through. */
export function isSoonAfterMove(needsLook: boolean): boolean {
  const isSoon = performance.now() - movedAt < (needsLook ? REACTION_TIME_MS : DOUBLE_PRESS_MS);
  if (isSoon && needsLook) recordViewMove('app');
  return isSoon;
}
