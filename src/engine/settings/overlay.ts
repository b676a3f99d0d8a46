/** Lays one person's registry over the team's. */
import { isObject, type JsonObject, objectOf } from '../../platform/json.js';
import { unique } from '../../platform/lists.js';
import type { PrivacyOptions, Registry } from './registry.js';

export interface Overlaid {
  registry: Registry;
  /** The fields that the person's file decides, such as `middleware.delegation.mode`. */
  fields: string[];
  /** What it asks for in vain, and why. */
  refusals: string[];
}

/** Objects merge, and any other value replaces. */
function merged(under: JsonObject, over: JsonObject): JsonObject {
  const laid = Object.entries(over).map(([key, value]) => [
    key,
    isObject(value) ? merged(objectOf(under[key]), value) : value,
  ]);
  return Object.fromEntries([...Object.entries(under), ...laid]);
}

function fieldsOf(object: JsonObject): string[] {
  return Object.entries(object).flatMap(([key, value]) =>
    isObject(value) ? fieldsOf(value).map((field) => `${key}.${field}`) : key,
  );
}

/** What of the person's privacy settings goes beyond the team's, and what would fall short of them. */
function tightening(team: PrivacyOptions, own: PrivacyOptions): { privacy: PrivacyOptions; refusals: string[] } {
  const [privacy, refusals]: [PrivacyOptions, string[]] = [{}, []];
  const shared = team.patterns ?? [];
  if (own.commands === 'program') privacy.commands = 'program';
  else if (own.commands && team.commands === 'program') refusals.push(`"privacy.commands" stays the team's "program"`);
  if (own.patterns?.length)
    privacy.patterns = [...shared, ...unique(own.patterns).filter((one) => !shared.includes(one))];
  else if (own.patterns && shared.length > 0) refusals.push(`the team's "privacy.patterns" stay`);
  return { privacy, refusals };
}

/** Field by field, except that `privacy` can only get stricter: the ledger is the whole team's. */
export function overlay(team: Registry, { $schema, ...own }: Registry): Overlaid {
  const { privacy, refusals } = tightening(team.privacy ?? {}, own.privacy ?? {});
  const allowed = { ...own, privacy };
  return { registry: merged({ ...team }, allowed), fields: fieldsOf(allowed), refusals };
}
