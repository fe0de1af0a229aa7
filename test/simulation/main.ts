// `npm run simulate -- FIRST LAST [SCENARIO]`. The seeds go round the scenarios, and a single seed prints its history.
import { Model } from '../support/model.ts';
import { SCENARIOS } from './scenarios.ts';
import { simulate } from './simulate.ts';

const [first = '1', last = first, only] = process.argv.slice(2);
const names = Object.keys(SCENARIOS);
let failures = 0;
for (let seed = Number(first); seed <= Number(last); seed++) {
  const name = only ?? names[seed % names.length];
  const log = first === last ? (...words) => console.log(words.join(' ')) : undefined;
  await simulate((files, runtimes) => new Model(files, runtimes), SCENARIOS[name], seed, log).catch((error) => {
    failures++;
    console.log(`seed ${seed}, ${name}: ${error.message}`);
  });
}
console.log(`${failures} of ${Number(last) - Number(first) + 1} histories failed.`);
process.exitCode = failures > 0 ? 1 : 0;
