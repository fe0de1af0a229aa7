// `npm run simulate -- FIRST LAST` runs a range of histories. One number alone shrinks a failure, and prints it step by step.
import { checkHistory, startSimulator } from './history.ts';

const [first = 1, last] = process.argv.slice(2).map(Number);
const simulator = await startSimulator();
let failures = 0;
for (let seed = first; seed <= (last ?? first); seed++) {
  const { failed, counterexample, errorInstance } = await checkHistory(simulator, seed, last === undefined);
  if (!failed) continue;
  failures++;
  if (last === undefined) await simulator.run(counterexample[0], console.log).catch(() => undefined);
  console.log(`History ${seed}: ${errorInstance.message.slice(0, last === undefined ? undefined : 300)}`);
}
simulator.remove();
console.log(`${failures} of ${(last ?? first) - first + 1} histories failed.`);
process.exitCode = failures > 0 ? 1 : 0;
