// What replay is compared with: read each segment, and parse each line. Prints the number of lines.
const { readdirSync, readFileSync } = require('node:fs');

const trace = '.orchestration/agent_trace';
let count = 0;
for (const name of readdirSync(trace, { recursive: true })) {
  if (!/[0-9A-Z]{26}\.jsonl$/.test(name)) continue;
  for (const line of readFileSync(`${trace}/${name}`, 'utf8').split('\n')) if (line && JSON.parse(line)) count++;
}
console.log(count);
