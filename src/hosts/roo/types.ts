/** The parts of Roo Code's types that the wrapper relies on. Roo publishes none of them. */

export interface RooTask {
  readonly taskId: string;
  readonly parentTaskId?: string;
  readonly rootTaskId?: string;
  readonly cwd: string;
  readonly api?: { getModel(): { id: string } };
  readonly diffViewProvider?: { revertChanges(): Promise<void>; reset(): Promise<void> };
  say?(type: 'text', text: string): Promise<unknown>;
}

export interface RooToolUse {
  id?: string;
  name: string;
  /** Strings for display. The tool runs on `nativeArgs`. */
  params?: object;
  nativeArgs?: unknown;
  /** The model is still streaming the call. */
  partial?: boolean;
}

export type RooResult = string | { type: string; text?: string }[];

export interface RooCallbacks {
  askApproval(type: string, message?: string, progress?: unknown, isProtected?: boolean): Promise<boolean>;
  handleError(action: string, error: Error): Promise<void>;
  /** Only the first call counts. */
  pushToolResult(content: RooResult): void;
  toolCallId?: string;
}

/** `BaseTool.prototype.handle`. */
export type RooHandle<Tool, Task, Block, Callbacks> = (
  this: Tool,
  task: Task,
  block: Block,
  callbacks: Callbacks,
) => Promise<void>;
