import { setTimeout as sleep } from 'node:timers/promises';
import type { Context, Servers } from './client.js';

const NAME = 'orch';
const POLL_MS = 50;
const MOST_POLLS = 100;

/** A server of this name in the config is kept. In code mode the model could not call the tools by the names it is told. */
export function addServer(servers: Servers, command: string[]): void {
  if (!servers.get(NAME)) servers.set(NAME, { type: 'local', command, codemode: false });
}

async function statusOf({ mcp }: Context): Promise<string | undefined> {
  return (await mcp.list()).data.find(({ name }) => name === NAME)?.status.status;
}

/** Its tools are listed a moment after it has connected. */
async function isComing(context: Context): Promise<boolean> {
  const status = await statusOf(context);
  if (status !== 'connected') return status === 'pending';
  return !(await context.tool.list()).some(({ id }) => id.startsWith(`${NAME}_`));
}

/** The client does not wait for its servers, and its first request would tell the model of a tool that is not offered. */
export async function awaitServer(context: Context): Promise<void> {
  // The folder may have become a project since the servers were listed.
  if ((await statusOf(context)) === undefined) await context.mcp.reload();
  for (let polls = 0; polls < MOST_POLLS && (await isComing(context)); polls++) await sleep(POLL_MS);
}
