import { expect, it } from 'vitest';
import { withProvider } from '../../src/history/queries/model-id.js';

it.each([
  ['claude-opus-4-5-20251101', 'anthropic'],
  ['claude-sonnet-4.5', 'anthropic'],
  ['claude-sonnet-4-5@20250929', 'google-vertex-anthropic'],
  ['claude-opus-4-6@default', 'google-vertex-anthropic'],
  ['anthropic.claude-3-5-haiku-20241022-v1:0', 'amazon-bedrock'],
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'amazon-bedrock'],
  ['us-gov.anthropic.claude-sonnet-4-5-20250929-v1:0', 'amazon-bedrock'],
  ['openai.gpt-oss-120b-1:0', 'amazon-bedrock'],
  ['gpt-4o', 'openai'],
  ['gpt-5.1-codex-max', 'openai'],
  ['codex-mini-latest', 'openai'],
  ['o3', 'openai'],
  ['o4-mini', 'openai'],
  ['gemini-2.5-pro', 'google'],
])('%s is a model of %s', (model, provider) => {
  expect(withProvider(model)).toBe(`${provider}/${model}`);
});

it.each([
  ['claude-sonnet-4-5[1m]', 'anthropic/claude-sonnet-4-5'],
  ['models/gemini-2.5-pro', 'google/gemini-2.5-pro'],
  ['projects/p/locations/global/publishers/google/models/gemini-2.5-pro', 'google/gemini-2.5-pro'],
  [
    'arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-opus-4-1-20250805-v1:0',
    'amazon-bedrock/us.anthropic.claude-opus-4-1-20250805-v1:0',
  ],
])('%s is %s', (model, id) => {
  expect(withProvider(model)).toBe(id);
});

it.each([
  'anthropic/claude-sonnet-4.5',
  'github-copilot/gpt-5',
  'openrouter/openai/o3',
  'claude-proxy/llama',
  'arn:aws:bedrock:us-east-1:123456789012:application-inference-profile/a1b2c3',
  'models/my-tuned-one',
  'opus',
  'auto',
  'o1ympus',
  'qwen3-coder:30b',
])('%s stays as it is', (model) => {
  expect(withProvider(model)).toBe(model);
});
