import { lintSource } from '@secretlint/core';
import { creator } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { maskText } from '../../src/analysis/secrets/mask.js';
import { BASE62, BASE64, drawn, joined, keyLine, SCANNED_TOKENS, SEED, UPPER } from './fakes.js';

const password = drawn(BASE62, 12);
const SAMPLES: Record<string, fc.Arbitrary<string>> = {
  ...SCANNED_TOKENS,
  'AWS secret': joined('AWS_SECRET', '_ACCESS_KEY=', drawn(BASE62, 40)),
  'Slack webhook': joined(
    'https://hooks.slack',
    '.com/services/T',
    drawn(UPPER, 8),
    '/B',
    drawn(UPPER, 8),
    '/',
    password,
  ),
  'basic auth': joined('https://', 'deploy:', password, '@example.com/a'),
  database: joined(fc.constantFrom('postgres', 'mysql', 'mongodb+srv'), '://', 'app:', password, '@db.internal/shop'),
  'private key': joined(keyLine('BEGIN'), '\nMIIE', drawn(BASE64, 252), '\n', keyLine('END')),
};
const COMMANDS = ['§', 'deploy § --now', 'echo "§" >> notes.txt', "ssh host 'run §'", 'cd app\nrun §\nls'];

async function findings(content: string): Promise<string[]> {
  const { messages } = await lintSource({
    source: { content, filePath: 'ledger.txt', ext: '.txt', contentType: 'text' },
    options: { config: { rules: [{ id: '@secretlint/secretlint-rule-preset-recommend', rule: creator }] } },
  });
  return messages.map((message) => message.messageId);
}

describe("secretlint's recommended rules", () => {
  it.each(Object.entries(SAMPLES))('flag each %s sample before masking, and none after', async (_, samples) => {
    for (const sample of fc.sample(samples, { seed: SEED, numRuns: 4 })) {
      for (const command of COMMANDS) {
        const text = command.replace('§', sample);
        expect(await findings(text), text).not.toEqual([]);
        expect(await findings(maskText(text)), maskText(text)).toEqual([]);
      }
    }
  });
});
