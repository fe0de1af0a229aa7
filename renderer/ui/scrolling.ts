const CONTROLS = 'a[href], button, input, select, summary, textarea';

/** A ref callback. It makes a box a tab stop while it overflows and contains no control, so that keys can scroll it. */
export function enableKeyboardScroll(box: HTMLElement | null): (() => void) | undefined {
  if (!box) return undefined;
  const observer = new ResizeObserver(() => {
    if (box.scrollHeight > box.clientHeight && !box.querySelector(CONTROLS)) box.tabIndex = 0;
    else box.removeAttribute('tabindex');
  });
  observer.observe(box);
  return () => observer.disconnect();
}
