// Runs one model on bpmn-engine, and prints how many threads it finished, in how long, and with how many tasks.
//   node peer.mjs MODEL.bpmn SECONDS
import { readFileSync } from 'node:fs';
import { Engine } from 'bpmn-engine';

const [model, seconds] = process.argv.slice(2);
let tasks = 0;

const services = {
  /** @type {(scope: object, done: () => void) => void} */
  work: (_scope, done) => {
    tasks++;
    done();
  },
  /** @type {(amount: number) => boolean} */
  isLarge: (amount) => amount > 5000,
};

// Parsed and serialised once.
const [{ context: { definitionContext: sourceContext } }] = await new Engine({
  source: readFileSync(model, 'utf8'),
}).getDefinitions();

/** @type {(number: number) => Promise<void>} */
const thread = (number) =>
  new Promise((resolve, reject) => {
    new Engine({ sourceContext, services, variables: { amount: (number % 2) * 9000 } })
      .execute({}, (error) => (error ? reject(error) : resolve()));
  });

/** @type {(seconds: number) => Promise<{threads: number, seconds: number, tasks: number}>} */
async function run(seconds) {
  const start = performance.now();
  let threads = 0;
  for (tasks = 0; performance.now() - start < seconds * 1000; threads++) await thread(threads);
  return { threads, seconds: (performance.now() - start) / 1000, tasks };
}

await run(Number(seconds)); // for the compiler to warm up
console.log(JSON.stringify(await run(Number(seconds))));
