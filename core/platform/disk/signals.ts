const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const minders = new Set<unknown>();

/** A program in a session of its own gets none of this one's signals, and would outlive its time limit. Returns how to stop minding it. */
export function endWithThisProcess(kill: () => void): () => void {
  const release = (): void => {
    process.off('exit', kill);
    for (const signal of SIGNALS) process.off(signal, onSignal);
    minders.delete(onSignal);
  };
  function onSignal(signal: NodeJS.Signals): void {
    // Another listener means to end in good order, and will wait for the program.
    if (process.listeners(signal).some((listener) => !minders.has(listener))) return;
    kill();
    release();
    if (minders.size === 0) process.kill(process.pid, signal);
  }
  minders.add(onSignal);
  process.on('exit', kill);
  for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  return release;
}
