import fc from 'fast-check';

export const LOWER = 'abcdefghijklmnopqrstuvwxyz';
export const UPPER = LOWER.toUpperCase();
export const DIGITS = '0123456789';
export const HEX = `${DIGITS}abcdef`;
export const BASE62 = LOWER + UPPER + DIGITS;
export const BASE64 = `${BASE62}+/`;
const BASE64_URL = `${BASE62}_-`;

export const SEED = 20_240_611;

/** Evenly drawn characters, as a real key has. */
export function drawn(alphabet: string, length: number): fc.Arbitrary<string> {
  return fc.noBias(fc.string({ unit: fc.constantFrom(...alphabet), minLength: length, maxLength: length }));
}

/** Fakes are put together at run time, so that no scanner finds one in this repository. */
export function joined(...parts: (string | fc.Arbitrary<string>)[]): fc.Arbitrary<string> {
  return fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((all) => all.join(''));
}

export function one(arbitrary: fc.Arbitrary<string>): string {
  return fc.sample(arbitrary, { seed: SEED, numRuns: 1 })[0] as string;
}

export function keyLine(edge: 'BEGIN' | 'END', kind = 'RSA '): string {
  return `-----${edge} ${kind}${['PRIVATE', 'KEY'].join(' ')}-----`;
}

const onePassword = drawn(BASE62, 90).map((secretKey) => btoa(JSON.stringify({ secretKey })));

/** Tokens that secretlint's recommended rules know. */
export const SCANNED_TOKENS: Record<string, fc.Arbitrary<string>> = {
  GitHub: joined('gh', fc.constantFrom(...'pousr'), '_', drawn(BASE62, 36)),
  'fine-grained GitHub': joined('github', '_pat_', drawn(BASE62, 22), '_', drawn(BASE62, 59)),
  npm: joined('npm', '_', drawn(BASE62, 36)),
  Slack: joined('xox', fc.constantFrom(...'bpar'), '-', drawn(DIGITS, 12), '-', drawn(BASE62, 24)),
  'Slack app': joined('xapp', '-1-', drawn(UPPER, 11), '-', drawn(HEX, 32)),
  OpenAI: joined('sk', '-proj-', drawn(BASE64_URL, 74), 'T3Blb', 'kFJ', drawn(BASE62, 74)),
  'older OpenAI': joined('sk', '-', drawn(BASE62, 20), 'T3Blb', 'kFJ', drawn(BASE62, 20)),
  Anthropic: joined('sk', '-ant-api03-', drawn(BASE64_URL, 93), 'AA'),
  Linear: joined('lin', '_api_', drawn(BASE62, 40)),
  SendGrid: joined('SG', '.', drawn(BASE62, 22), '.', drawn(BASE62, 43)),
  Shopify: joined('shp', fc.constantFrom('at', 'ca', 'pa', 'ss'), '_', drawn(HEX, 32)),
  '1Password': joined('ops', '_', onePassword),
};

export const TOKENS: Record<string, fc.Arbitrary<string>> = {
  ...SCANNED_TOKENS,
  AWS: joined(fc.constantFrom('AK', 'AS'), 'IA', drawn(`${UPPER}234567`, 16)),
  GitLab: joined('glpat', '-', drawn(BASE64_URL, 20)),
  Stripe: joined('sk', fc.constantFrom('_live_', '_test_'), drawn(BASE62, 24)),
  Google: joined('AI', 'za', drawn(BASE64_URL, 35)),
  'Hugging Face': joined('hf', '_', drawn(LOWER + UPPER, 34)),
  PyPI: joined('pypi', '-AgE', drawn(BASE64_URL, 70)),
  Vault: joined('hvs', '.', drawn(BASE64_URL, 90)),
  DigitalOcean: joined('dop', '_v1_', drawn(HEX, 64)),
  Telegram: joined(drawn(DIGITS, 10), ':AA', drawn(BASE64_URL, 33)),
  JWT: joined('ey', 'J', drawn(BASE64_URL, 30), '.ey', 'J', drawn(BASE64_URL, 60), '.', drawn(BASE64_URL, 43)),
};
