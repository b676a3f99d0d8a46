/** Hosts name a model without its provider. These are the spellings that leave no doubt, with models.dev's providers. */
const PROVIDERS: readonly (readonly [RegExp, string])[] = [
  [/^claude-.+@\w+$/, 'google-vertex-anthropic'],
  [/^claude-/, 'anthropic'],
  [/^([a-z-]+\.)?(anthropic\.claude|openai\.gpt|amazon\.nova)-/, 'amazon-bedrock'],
  [/^((chat)?gpt-|codex-|o\d(-|$))/, 'openai'],
  [/^gemini-/, 'google'],
];

/** What comes before the model's name in an Amazon or Google resource name. It is no provider. */
const RESOURCE =
  /^(arn:[\w-]+:bedrock:[^/]*:(inference-profile|foundation-model)|(.+\/)?publishers\/\w+\/models|models)\//;
/** Claude Code's way to ask for a longer context. */
const CONTEXT_SIZE = /\[\d+[km]\]$/i;

/** `provider/model`. An id that has its provider, or whose provider is not known, stays as it is. */
export function withProvider(model: string): string {
  const name = model.replace(RESOURCE, '').replace(CONTEXT_SIZE, '');
  const provider = name.includes('/') ? undefined : PROVIDERS.find(([spelling]) => spelling.test(name))?.[1];
  return provider ? `${provider}/${name}` : model;
}
