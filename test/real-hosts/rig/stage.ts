import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { Lanes } from './lanes.js';
import { type Protocol, serveModel } from './model-server.js';
import { type Argv, isolate, type Launch } from './namespace.js';
import type { Script } from './script.js';

export interface StageOptions {
  /** A scratch repository. The scripted calls really run in it. */
  project: string;
  /** Where the client starts: absolute, or relative to the project. */
  cwd?: string;
  script: Script;
  /** Added to the client's otherwise fixed environment. */
  env?: Record<string, string>;
  /** A scratch home that outlives the run, to resume or to read transcripts. By default it is removed. */
  home?: string;
}

export interface Places {
  project: string;
  cwd: string;
  home: string;
  tmp: string;
}

/** All that the rig needs to know of a host. */
export interface Host {
  protocol: Protocol;
  /** Installs the client, prepares its home, and says how to start it. */
  prepare(places: Places): Promise<Omit<Launch, 'cwd'>>;
}

/** A scripted model that is listening, and the command line of a client that can reach nothing else. */
export interface Stage {
  argv: Argv;
  lanes: Lanes;
  scratch: string;
  /** Throws the first error raised by a scripted turn. */
  rethrow(): void;
  dispose(): void;
}

export async function setStage(host: Host, options: StageOptions): Promise<Stage> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'orch-host-')));
  const removeScratch = () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  try {
    const places = makePlaces(options, scratch);
    const client = await host.prepare(places);
    const env = { ...baseEnv(places), ...client.env, ...options.env };
    const socket = join(scratch, 'model.sock');
    const argv = isolate({ ...client, cwd: places.cwd, env }, socket, scratch);
    const lanes = new Lanes(options.script);
    const model = await serveModel(socket, host.protocol, lanes);
    const dispose = () => {
      model.close();
      removeScratch();
    };
    return { argv, lanes, scratch, rethrow: model.rethrow, dispose };
  } catch (error) {
    removeScratch();
    throw error;
  }
}

function makePlaces(options: StageOptions, scratch: string): Places {
  const project = realpathSync(options.project);
  const home = resolve(options.home ?? join(scratch, 'home'));
  const tmp = join(scratch, 'tmp');
  for (const folder of [home, tmp]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  return { project, cwd: realpathSync(resolve(project, options.cwd ?? '.')), home, tmp };
}

function baseEnv({ home, tmp }: Places): Record<string, string> {
  return {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: home,
    TMPDIR: tmp,
    XDG_RUNTIME_DIR: tmp,
    SHELL: '/bin/bash',
    TERM: 'xterm-256color',
    LANG: 'C.UTF-8',
  };
}
