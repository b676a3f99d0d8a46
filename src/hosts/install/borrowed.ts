/**
 * Our hooks for one host, in files that another runs too and whose failure it takes for a denial. Today's commands never
 * fail. Earlier releases wrote some that can.
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { arrayOf, type JsonObject, objectOf, textOf } from '../../platform/json.js';
import { parseJsonObject } from '../../platform/jsonc.js';
import type { Host } from '../host.js';
import type { Plan } from './plan.js';
import { toolFile } from './tool-file.js';
import { hookCommand, isForPowershell, isOurHandler, mentionsOrch, type Wired, wiredPaths } from './wiring.js';

/** Node and the script with nothing around them. */
const BARE = /^(?!.*\bhook\.sh\b).*hook\.cjs['"]? (\w+)$/;
/** It passes on the status of the `orch` on the PATH. */
const UNGUARDED = /then orch hook (\w+); fi$/;

interface FragileHook {
  file: string;
  place: JSONPath;
  handler: JsonObject;
  event: string;
  /** The host that it was written for. */
  name: string;
  isShared: boolean;
  /** Why it does fail, if that is certain. */
  failure?: string;
}

function hooksOf(file: string, text: string | undefined): [event: string, groups: unknown][] {
  try {
    return Object.entries(objectOf(parseJsonObject(text ?? '', file).hooks));
  } catch {
    // No host runs the hooks of a broken file.
    return [];
  }
}

function fragileIn(file: string, text: string | undefined): FragileHook[] {
  return hooksOf(file, text).flatMap(([event, groups]) =>
    arrayOf(groups).flatMap((group, groupAt) =>
      arrayOf(objectOf(group).hooks).flatMap((held, at): FragileHook[] => {
        const { args, ...handler } = objectOf(held);
        const command = [handler.command, ...arrayOf(args)].map(textOf).join(' ');
        const name = (BARE.exec(command) ?? UNGUARDED.exec(command))?.[1];
        if (!name || !isOurHandler(held)) return [];
        const paths = wiredPaths(JSON.stringify(held)).flatMap(({ node, script }) => [node, script]);
        const place = ['hooks', event, groupAt, 'hooks', at];
        const gone = paths.find((path) => path && !existsSync(path));
        const failure = args ? 'it would start Node without the "args"' : gone && `${gone} is gone`;
        return [{ file, place, handler, event, name, isShared: paths.length === 0, failure }];
      }),
    ),
  );
}

const filesOf = (top: string, { borrowedHooks = [] }: Host): string[] => borrowedHooks.map((file) => join(top, file));

/** The first hook in each file that makes `host` deny every call. */
export function blockingHooks(top: string, host: Host): FragileHook[] {
  return filesOf(top, host).flatMap((file) => fragileIn(file, toolFile(file)).find(({ failure }) => failure) ?? []);
}

function renewed({ handler, event, name, isShared }: FragileHook, isTeams: boolean): JsonObject {
  const wired: Wired = { scope: isTeams || isShared ? 'shared' : 'local', event };
  return { ...handler, command: hookCommand(name, wired), ...(isForPowershell(wired) && { shell: 'powershell' }) };
}

/** Gives today's command to the hooks that block `host` and, if it is being wired, to those that could. */
export function repairBorrowed(plan: Plan, host: Host, isWired: boolean): void {
  // A file with nothing of ours is not this plan's to read, so no fault in it stops `init`.
  const files = filesOf(plan.top, host).filter((one) => !plan.obstacleTo(one) && mentionsOrch(toolFile(one) ?? ''));
  for (const file of files) {
    const hooks = fragileIn(file, plan.read(file)).filter(({ failure }) => isWired || failure);
    if (hooks.length === 0) continue;
    const isTeams = plan.isShared(file);
    const obstacle = plan.attempt(() => {
      plan.editJson(file, (settings) => {
        for (const hook of hooks) settings.set(hook.place, renewed(hook, isTeams));
      });
      if (!isTeams) plan.exclude(file);
    });
    if (obstacle)
      plan.notes.push(`An old hook in ${plan.label(file)} can make ${host.title} deny every call: ${obstacle.message}`);
  }
}
