/**
 * Our hooks for one host, in files that another runs too and whose failure it takes for a denial. Today's commands never
 * fail. Earlier releases wrote two that can.
 */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { arrayOf, objectOf, textOf } from '../../platform/json.js';
import { parseJsonObject } from '../../platform/jsonc.js';
import type { Host } from '../host.js';
import type { Plan } from './plan.js';
import { toolFile } from './tool-file.js';
import { hookCommand, isOurHandler, wiredPaths } from './wiring.js';

/** Node and the script with nothing around them. */
const BARE = /^(?!.*\bhook\.sh\b).*hook\.cjs['"]? (\w+)$/;
/** It passes on the status of the `orch` on the PATH. */
const UNGUARDED = /then orch hook (\w+); fi$/;

interface FragileHook {
  file: string;
  /** Of its command, in that file. */
  place: JSONPath;
  event: string;
  /** The host that it was written for. */
  name: string;
  isShared: boolean;
  /** A path that it names and that is not there, so that it does fail. */
  gone?: string;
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
      arrayOf(objectOf(group).hooks).flatMap((handler, at): FragileHook[] => {
        const command = textOf(objectOf(handler).command);
        const name = (BARE.exec(command) ?? UNGUARDED.exec(command))?.[1];
        if (!name || !isOurHandler(handler)) return [];
        const paths = wiredPaths(JSON.stringify(command)).flatMap(({ node, script }) => [node, script]);
        const place = ['hooks', event, groupAt, 'hooks', at, 'command'];
        const gone = paths.find((path) => path && !existsSync(path));
        return [{ file, place, event, name, isShared: paths.length === 0, gone }];
      }),
    ),
  );
}

const filesOf = (top: string, { borrowedHooks = [] }: Host): string[] => borrowedHooks.map((file) => join(top, file));

/** The first hook in each file that makes `host` deny every call. */
export function blockingHooks(top: string, host: Host): FragileHook[] {
  return filesOf(top, host).flatMap((file) => fragileIn(file, toolFile(file)).find(({ gone }) => gone) ?? []);
}

/** Gives today's command to the hooks that block `host` and, if it is being wired, to those that could. */
export function repairBorrowed(plan: Plan, host: Host, isWired: boolean): void {
  for (const file of filesOf(plan.top, host).filter((one) => !plan.obstacleTo(one))) {
    const hooks = fragileIn(file, plan.read(file)).filter(({ gone }) => isWired || gone);
    if (hooks.length === 0) continue;
    const isTeams = plan.isShared(file);
    const obstacle = plan.attempt(() => {
      plan.editJson(file, (settings) => {
        for (const { place, event, name, isShared } of hooks)
          settings.set(place, hookCommand(name, { scope: isTeams || isShared ? 'shared' : 'local', event }));
      });
      if (!isTeams) plan.exclude(file);
    });
    if (obstacle)
      plan.notes.push(`An old hook in ${plan.label(file)} can make ${host.title} deny every call: ${obstacle.message}`);
  }
}
