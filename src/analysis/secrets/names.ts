/** Every secret name contains one of these, in lower case. */
export const NAME_HINTS: readonly string[] =
  'pass pw secret token key auth cred cookie session sessid jwt bearer salt webhook dsn mnemonic seed _pat _pin otp'.split(
    ' ',
  );

const ENDINGS =
  'password passwd passphrase passcode secret token apikey accesskey secretkey privatekey masterkey'.split(' ');
const WORDS =
  'credential credentials jwt bearer mnemonic sshpass pgpass dbpass storepass keypass phpsessid jsessionid'.split(' ');
/** Secret in `DB_PASS` or `--auth=x`, but as often prose, as in `PASS: TestLogin` or `auth: fix the redirect`. */
const WEAK_WORDS = 'pass pwd pw auth authorization creds cookie cookies salt webhook dsn pat pin otp'.split(' ');
const KEY_KINDS = (
  'api access secret private priv signing encryption master auth app application account client license ' +
  'subscription service role deploy session shared admin consumer hmac ssh'
).split(' ');
/** `SORT_KEY` is no credential, though `STRIPE_KEY` is. */
const PLAIN_KEY_KINDS = 'public pub sort cache primary foreign partition object config storage project'.split(' ');
/** `PASSWORD_PROD` is still a password. */
const VARIANTS = 'prod production dev staging test old new value base hex b data confirmation'.split(' ');
/** Words that make a name harmless: `TOKEN_FILE` holds no secret. */
const ABOUT = (
  'file path dir url uri endpoint name id type count limit length size ttl expiry expires timeout seconds ms ' +
  'enabled required header budget usage env stdin store helper'
).split(' ');
const NOT_A_VALUE = 'no with max min num has is use skip ask show print'.split(' ');

/** `weak` names count only where the syntax leaves no doubt that a value follows. */
export type Secrecy = 'strong' | 'weak' | 'none';

/** Judges a variable, key, header or flag by its words: `dbPassword`, `X-Api-Key`, `--client-secret`. */
export function secrecyOf(name: string): Secrecy {
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
  while (words.length > 1 && VARIANTS.includes(words.at(-1) as string)) words.pop();
  const last = words.at(-1) ?? '';
  const previous = words.at(-2) ?? '';
  const isVariable = name === name.toUpperCase();
  if (NOT_A_VALUE.includes(words[0] ?? '') || name === 'PWD') return 'none';
  if (isStrong(last) || (previous === 'seed' && last === 'phrase')) return 'strong';
  if (last === 'key' || last === 'keys') {
    if (KEY_KINDS.includes(previous)) return 'strong';
    return isVariable && last === 'key' && !PLAIN_KEY_KINDS.includes(previous) ? 'weak' : 'none';
  }
  if (WEAK_WORDS.includes(last))
    return previous && (last === 'pass' || last === 'pwd') && name.includes('_') ? 'strong' : 'weak';
  if (previous === 'webhook' && last === 'url') return 'weak';
  return isVariable && !ABOUT.includes(last) && words.some(isStrong) ? 'weak' : 'none';
}

/** Written as an environment variable is: `PGPASS`, `TF_VAR_db`, `Db__Host`. */
export function isVariable(name: string): boolean {
  return /^(?:_?[A-Z][A-Z\d]*(?:_\w*)?|[A-Z]\w*__\w+)$/.test(name);
}

function isStrong(word: string): boolean {
  return WORDS.includes(word) || ENDINGS.some((ending) => word.endsWith(ending));
}
