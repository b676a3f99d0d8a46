import { firstTime, reportFault } from '../../engine/faults.js';
import type { Context } from '../../engine/feature.js';
import type { Middleware } from '../../engine/middleware.js';
import type { Signal } from '../../engine/signal.js';
import { InputError } from '../../platform/errors.js';
import { lazy } from '../../platform/lists.js';
import { isCheckedOut, type Project } from '../../platform/project.js';
import { clip, oneLine } from '../../platform/text.js';
import { type Approval, readApprovals, requireClone, type Trusted, trustedAmong } from './approvals.js';
import { type Declared, enabledModules, entryOf } from './declared.js';
import { experienceOf, isResting, learn, REST_MINUTES } from './experience.js';
import { CUSTOM, outcomeBefore, type Ruling } from './member.js';
import { type Job, runModule, TOO_SLOW } from './run.js';
import { readSource } from './source.js';

/** The signals at which the person can be told something. */
const HEARD: readonly Signal['kind'][] = ['session-start', 'turn-start', 'pre', 'post'];

interface Said extends Ruling {
  notice?: string;
}

/** The signal in the library's words. */
function jobOf(signal: Signal): Job | undefined {
  if (signal.kind !== 'pre' && signal.kind !== 'post') return undefined;
  const { session, agent, cwd, model } = signal;
  const { id, tool, action: done } = signal.call;
  const call = {
    session,
    agent,
    id,
    tool,
    action: done.kind === 'ask' ? { kind: 'other' as const } : done,
    cwd,
    model,
  };
  if (signal.kind === 'pre') return { handler: 'pre', args: [call] };
  const { status, output, exitCode, durationMs } = signal.result;
  return { handler: 'post', args: [call, { status, output, exitCode, durationMs }] };
}

/** One module's part in one signal. */
class Consultation {
  private readonly title: string;

  constructor(
    private readonly project: Project,
    private readonly signal: Signal,
    private readonly declared: Declared,
  ) {
    this.title = `the middleware "${clip(oneLine(declared.name), 80)}"`;
  }

  hold(): Said {
    const { project } = this;
    try {
      requireClone(project);
      const entry = entryOf(this.declared);
      const approvals = readApprovals(project).filter((one) => one.entry === entry);
      const trusted = trustedAmong(project, approvals);
      return trusted ? this.ask(trusted) : this.untrusted(entry, approvals[0]);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return this.fault('unusable', `cannot be used: ${error.message}`);
    }
  }

  private ask({ approval, sources }: Trusted): Said {
    const job = jobOf(this.signal);
    const known = experienceOf(this.project, approval);
    if (isResting(known)) return this.hung(approval);
    if (!job || known.handlers?.includes(job.handler) === false) return {};
    const run = runModule(this.project, sources, job);
    switch (run.kind) {
      case 'answered':
        if (!known.handlers) learn(this.project, approval, { handlers: run.handlers });
        return run.ruling;
      case 'failed':
        return this.fault(`failed ${approval.at}`, `failed: ${run.cause}`);
      case 'hung':
        learn(this.project, approval, { hungAtMs: Date.now() });
        return this.hung(approval);
    }
  }

  private hung({ at }: Approval): Said {
    return this.fault(`hung ${at}`, `is skipped for ${REST_MINUTES} minutes, or until "orch trust": ${TOO_SLOW}`);
  }

  private untrusted(entry: string, latest: Approval | undefined): Said {
    // It throws for a file that no approval could make run.
    readSource(this.project, entry);
    if (!this.isNews(`untrusted ${latest?.at}`)) return {};
    const why = latest ? 'has changed since you approved it' : 'is not approved in this clone';
    return {
      notice: `orch: ${this.title} ${why}, so it does not run. Read the files that "orch trust --list" names, then run "orch trust".`,
    };
  }

  /** Each cause is logged. Only the first of a kind is told, since a module's errors may differ with every call. */
  private fault(kind: string, what: string): Said {
    const notice = reportFault(this.project, this.signal.session, `${this.title} ${what}`);
    return notice && this.isNews(kind) ? { notice } : {};
  }

  private isNews(kind: string): boolean {
    return firstTime(this.project, `${this.signal.session} module ${this.declared.name} ${kind}`);
  }
}

/** A member for each module of the registry. A module is asked once, however often the pipeline runs. */
export function moduleMiddleware({ project, settings }: Context, signal: Signal): Middleware[] {
  const modules = enabledModules(settings);
  if (modules.length === 0 || !HEARD.includes(signal.kind) || !isCheckedOut(project)) return [];
  return modules.map((declared): Middleware => {
    const said = lazy(() => new Consultation(project, signal, declared).hold());
    return {
      name: declared.name,
      ...CUSTOM,
      pre: (step) => ({ ...outcomeBefore(step, said()), notice: said().notice }),
      post: said,
      lifecycle: said,
    };
  });
}
