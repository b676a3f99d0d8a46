import { matchSpans, type Span } from './spans.js';

const GITHUB = /gh[pousr]_(?:\d{1,20}_eyJ[\w.-]*|[A-Za-z0-9]{20}\w*|\w{36,})/g;

/**
 * Token shapes, each behind a substring that every match contains. To add one, add a row.
 * A pattern stays linear if each unbounded run is its last part, or is anchored by a lookbehind.
 */
const SHAPES: readonly (readonly [hint: string, shape: RegExp])[] = [
  ['ghp_', GITHUB],
  ['gho_', GITHUB],
  ['ghu_', GITHUB],
  ['ghs_', GITHUB],
  ['ghr_', GITHUB],
  ['github_pat_', /github_pat_(?:[A-Za-z0-9]{20}\w*|\w{82,})/g],
  ['gl', /gl(?:pat|dt|rt|ptt|cbt|ft|imt|oas|soat|agent|ffct)-[\w-]{20}[\w.-]*/g],
  ['gl', /gl(?:sa_[A-Za-z0-9]{32}\w*|c_[A-Za-z0-9+/]{32,}=*)/g], // Grafana
  ['GR1348941', /GR1348941[\w-]{20,}/g], // GitLab runner
  ['sk-', /sk-(?:ant-[a-z]{3,5}\d\d|or-v1)-[\w-]{20,}/g], // Anthropic, OpenRouter
  ['sk-', /(?<![A-Za-z])sk-(?:(?:proj|svcacct|admin)-[\w-]{40}|[A-Za-z0-9]{20})[\w-]*/g], // OpenAI
  ['k_live_', /[sr]k_live_[A-Za-z0-9]{10,}/g], // Stripe
  ['k_test_', /(?<![A-Za-z])[sr]k_test_[A-Za-z0-9]{16,}/g],
  ['whsec_', /whsec_[A-Za-z0-9+/=]{20,}/g],
  ['sk_', /gsk_[A-Za-z0-9]{40,}/g], // Groq
  ['xai-', /xai-[A-Za-z0-9]{40,}/g],
  ['pplx-', /pplx-[A-Za-z0-9]{40,}/g],
  ['hf_', /hf_[A-Za-z0-9]{30,}/g],
  ['r8_', /r8_[A-Za-z0-9]{37,}/g], // Replicate
  ['AKIA', /AKIA[A-Z0-9]{16,}/g],
  ['ASIA', /ASIA[A-Z0-9]{16,}/g],
  ['AIza', /AIza[\w-]{30,}/g],
  ['ya29.', /ya29\.[\w.-]{20,}/g],
  ['GOCSPX-', /GOCSPX-[\w-]{20,}/g],
  ['xox', /xox[a-z](?:\.xox[a-z])?-[A-Za-z0-9-]{8,}/g], // Slack
  ['xapp-', /xapp-\d-[A-Za-z0-9-]{8,}/g],
  ['npm_', /npm_[A-Za-z0-9]{36,}/g],
  ['pypi-', /pypi-AgE[\w-]{20,}/g],
  ['rubygems_', /rubygems_[a-f0-9]{48,}/g],
  ['dckr_', /dckr_[po]at_[\w-]{20,}/g],
  ['SG.', /SG\.[\w-]{16,64}\.[\w-]{16,}/g], // SendGrid
  ['shp', /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{32,}/g], // Shopify
  ['sq0', /sq0(?:atp|csp)-[\w-]{22,}/g], // Square
  ['lin_api_', /lin_api_\w{32,}/g],
  ['ntn_', /ntn_[A-Za-z0-9]{40,}/g], // Notion
  ['figd_', /figd_[\w-]{30,}/g],
  ['ops_ey', /ops_ey[A-Za-z0-9+/=_-]{40,}/g], // 1Password
  ['hv', /hv[sbr]\.[\w-]{24,}/g], // Vault
  ['_v1_', /do[opr]_v1_[a-f0-9]{64,}/g], // DigitalOcean
  ['dapi', /dapi[a-f0-9]{32}(?:-\d)?/g], // Databricks
  ['dp.', /dp\.(?:pt|st|ct|sa)\.[\w.-]{40,}/g], // Doppler
  ['sbp_', /sbp_[a-f0-9]{40,}/g], // Supabase
  ['sb_secret_', /sb_secret_[\w-]{20,}/g],
  ['sntry', /sntry[su]_[A-Za-z0-9+/=_]{40,}/g], // Sentry
  ['tskey-', /tskey-[a-z]{3,10}-[A-Za-z0-9-]{20,}/g], // Tailscale
  ['pscale_', /pscale_(?:tkn|pw|oauth)_[\w.=-]{32,}/g],
  ['PMAK-', /PMAK-[a-f0-9-]{50,}/g], // Postman
  ['ATATT3', /ATATT3[\w=-]{40,}/g], // Atlassian
  ['AGE-SECRET-KEY-', /AGE-SECRET-KEY-1[A-Z0-9]{50,}/g],
  [':AA', /(?<!\d)\d{6,12}:AA[\w-]{30,}/g], // Telegram
  ['eyJ', /(?<![A-Za-z0-9_-])eyJ[\w-]{8,}\.[\w-]*\.[\w.-]*/g], // JWT
];

/** The shortest text that any shape matches. */
const MIN_TOKEN_CHARS = 13;

export function findTokens(text: string): Span[] {
  const spans: Span[] = [];
  if (text.length < MIN_TOKEN_CHARS) return spans;
  for (let i = 0; i < SHAPES.length; i++) {
    const row = SHAPES[i] as (typeof SHAPES)[number];
    if (text.includes(row[0])) spans.push(...matchSpans(text, row[1]));
  }
  return spans;
}

/** PEM, OpenSSH, PGP and PuTTY private keys. A block with no closing line runs to the end of the text. */
export function findKeyBlocks(text: string): Span[] {
  const spans: Span[] = [];
  if (text.includes('PRIVATE KEY')) {
    const block = /-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[\s\S]*?(?:END [A-Z0-9 ]{0,30}KEY(?: BLOCK)? ?-{0,5}|$)/g;
    spans.push(...matchSpans(text, block));
  }
  const putty = text.indexOf('PuTTY-User-Key-File-');
  if (putty >= 0) spans.push({ start: putty, end: text.length });
  return spans;
}
