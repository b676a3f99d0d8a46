/** Paths and commands of about the length of real ones. */
import type { Dice } from './dice.js';

const WORDS = `account audit billing cache catalog checkout config export gateway invoice journal metrics notify
  order payment profile queue render report router search session storage token upload`.split(/\s+/);

export const identifier = (dice: Dice) => `${dice.pick(WORDS)}_${dice.pick(WORDS)}`;

/** One of 15,625. */
export const sourceFile = (dice: Dice) => `packages/${dice.pick(WORDS)}/src/${identifier(dice)}.ts`;

export function lookup(dice: Dice, file: string): { command: string; query?: string } {
  if (dice.chance(0.4)) return { command: `sed -n ${dice.below(200)},${200 + dice.below(200)}p ${file}` };
  const query = `${identifier(dice)}\\|${identifier(dice)}`;
  return { query, command: `grep -rn "${query}" ${file} 2>/dev/null | head -20; ls -la packages/${dice.pick(WORDS)}` };
}

export function otherCommand(dice: Dice, file: string): string {
  return dice.pick([
    `git add ${file} && git commit -m "Handle ${identifier(dice)} when ${identifier(dice)} is missing" && git push`,
    `gh pr view ${dice.below(3000)} --json title,state,statusCheckRollup --jq '.statusCheckRollup[] | .conclusion'`,
    `node scripts/${identifier(dice)}.mjs --input ${file} --verbose 2>&1 | tail -40`,
    `npm install --workspace packages/${dice.pick(WORDS)}`,
  ]);
}
