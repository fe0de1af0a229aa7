// `npm run simulate -- FIRST LAST` runs a range of histories, and `-- FIRST` alone shrinks that one if it fails.
// A single history that fails is printed step by step.
import { checkHistory, startSimulator } from './history.ts';

const [first = 1, given] = process.argv.slice(2).map(Number);
const last = given ?? first;
const simulator = await startSimulator();
let failures = 0;
for (let seed = first; seed <= last; seed++) {
  const { failed, counterexample, errorInstance } = await checkHistory(simulator, seed, given === undefined);
  if (!failed) continue;
  failures++;
  if (first === last) await simulator.run(counterexample[0], console.log).catch(() => undefined);
  console.log(`History ${seed}: ${errorInstance.message.slice(0, first === last ? undefined : 300)}`);
}
simulator.remove();
console.log(`${failures} of ${last - first + 1} histories failed.`);
process.exitCode = failures > 0 ? 1 : 0;
