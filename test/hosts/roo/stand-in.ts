/** A stand-in for Roo Code's tool path, with the same contract and the same traps. */
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { wrapHandle } from '../../../src/hosts/roo/wrap.js';
import { perform } from '../../conformance/tools.js';
import type { Repo } from '../../support/repo.js';

export const DENIED = JSON.stringify({ status: 'denied', message: 'The user denied this operation.' });

/** Opening makes an empty file, and reverting puts back what was there at the opening. */
class DiffView {
  path?: string;
  original?: string;
  activeDiffEditor?: { document: { isDirty: boolean } };

  constructor(private readonly repo: Repo) {}

  open(path: string) {
    if (this.path) return;
    this.path = path;
    this.activeDiffEditor = { document: { isDirty: true } };
    if (existsSync(this.repo.path(path))) this.original = this.repo.read(path);
    else this.repo.write(path, '');
  }

  async revertChanges() {
    if (this.path && this.original === undefined) rmSync(this.repo.path(this.path));
    else if (this.path) this.repo.write(this.path, this.original);
    await this.reset();
  }

  async reset() {
    this.path = this.original = this.activeDiffEditor = undefined;
  }
}

async function save(task: Task, { askApproval, pushToolResult }, path: string, content: string) {
  task.diffViewProvider.open(path);
  if (!(await askApproval('tool', JSON.stringify({ tool: 'appliedDiff', path })))) {
    await task.diffViewProvider.revertChanges();
    return pushToolResult('Changes were rejected by the user.');
  }
  task.repo.write(path, content);
  pushToolResult(JSON.stringify({ path, operation: 'modified' }));
  await task.diffViewProvider.reset();
}

const replace = ({ file_path, old_string, new_string }, task, callbacks) =>
  save(task, callbacks, file_path, task.repo.read(file_path).replace(old_string, new_string));

const TOOLS = {
  read_file: ({ path }, task, { pushToolResult }) => pushToolResult(`File: ${path}\n${task.repo.read(path)}`),
  search_files: ({ regex }, task, { pushToolResult }) =>
    pushToolResult([{ type: 'text', text: perform(task.repo, { kind: 'search', pattern: regex }).output }]),
  write_to_file: ({ path, content }, task, callbacks) => save(task, callbacks, path, content),
  edit: replace,
  edit_file: replace,
  search_replace: replace,

  apply_diff({ path, diff }, task, callbacks) {
    const [, from, to] = /-------\n(.*)\n=======\n(.*)\n>>>>>>>/s.exec(diff);
    return replace({ file_path: path, old_string: from, new_string: to }, task, callbacks);
  },

  /** One approval and one result for each file. */
  async apply_patch({ patch }, task, callbacks) {
    for (const [, path, line] of patch.matchAll(/Add File: (.*)\n\+(.*\n)/g)) await save(task, callbacks, path, line);
  },

  async execute_command({ command }, task, { askApproval, pushToolResult }) {
    if (!(await askApproval('command', command))) return;
    const { output, exitCode } = perform(task.repo, { kind: 'shell', command });
    const blame = exitCode ? 'Command execution was not successful, inspect the cause and adjust as needed.\n' : '';
    const heading = `Command executed in terminal within working directory '${task.cwd}'.`;
    pushToolResult(`${heading} ${blame}Exit code: ${exitCode}\nOutput:\n${output}`);
  },

  ask_followup_question({ question }, task, { pushToolResult }) {
    task.chat.push(question);
    pushToolResult(`<user_message>\n${task.answer}\n</user_message>`);
  },

  async new_task(_, task, { askApproval, pushToolResult }) {
    if (!(await askApproval('tool', '{"tool":"newTask"}'))) return;
    task.child = new Task(task.repo, task.taskId);
    pushToolResult(`Delegated to child task ${task.child.taskId}`);
    task.closed = true;
  },

  attempt_completion(_, task, { pushToolResult }) {
    if (task.parentTaskId) pushToolResult('');
    task.closed = true;
  },
};

export class BaseTool {
  constructor(readonly execute) {}

  async handle(task: Task, block, callbacks) {
    if (block.partial) {
      task.previews.push(block.params);
      if (block.name === 'write_to_file' && block.params.content) task.diffViewProvider.open(block.params.path);
      return;
    }
    try {
      await this.execute(block.nativeArgs, task, callbacks);
    } catch (error) {
      await callbacks.handleError(`running ${block.name}`, error);
    }
  }
}

BaseTool.prototype.handle = wrapHandle(BaseTool.prototype.handle);

/** A task, with the dispatcher and the person. */
export class Task {
  readonly taskId = randomUUID();
  readonly cwd: string;
  readonly diffViewProvider: DiffView;
  /** What the person was shown. */
  readonly chat: string[] = [];
  readonly previews: object[] = [];
  approve: (message: string) => unknown = () => true;
  answer = '';
  child?: Task;
  /** Another task has taken over, so a result comes too late. */
  closed = false;

  constructor(
    readonly repo: Repo,
    readonly parentTaskId?: string,
  ) {
    this.cwd = repo.root;
    this.diffViewProvider = new DiffView(repo);
  }

  async say(_: string, text: string) {
    this.chat.push(text);
  }

  /** Gives the result that reaches the model: the first that is pushed. */
  async call(name: string, input: object, { id = randomUUID(), partial = false, execute = TOOLS[name] } = {}) {
    let result: string | undefined;
    this.closed = false;
    const pushToolResult = (content) => {
      if (!this.closed) result ??= typeof content === 'string' ? content : content.map(({ text }) => text).join('\n');
    };
    await new BaseTool(execute).handle(
      this,
      { type: 'tool_use', id, name, params: input, nativeArgs: input, partial },
      {
        pushToolResult,
        handleError: async (action, error) =>
          pushToolResult(JSON.stringify({ status: 'error', error: `Error ${action}: ${error.message}` })),
        askApproval: async (_, message) => {
          const approved = (await this.approve(message)) !== false;
          if (!approved) pushToolResult(DENIED);
          return approved;
        },
      },
    );
    return result;
  }

  /** A call that streams first. `meanwhile` happens before its last block. */
  async stream(name: string, input: object, meanwhile = () => {}) {
    const id = randomUUID();
    for (const _ of [1, 2]) await this.call(name, input, { id, partial: true });
    meanwhile();
    return this.call(name, input, { id });
  }
}
