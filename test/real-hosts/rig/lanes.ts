import type { ModelRequest, Script, Step, ToolResult, Turn } from './script.js';

const DONE: Step = { text: 'done' };

/** One conversation's turns, and what the model was sent in it. Readable while the client still runs. */
export class Lane {
  readonly requests: ModelRequest[] = [];

  constructor(private readonly turns: Turn[]) {}

  /** All the text the model saw, in order: the first request whole, then the news of each later one. */
  get saw(): string {
    return this.requests.map((request, index) => (index === 0 ? request.text : request.news)).join('\n');
  }

  get results(): ToolResult[] {
    return this.requests.flatMap((request) => request.results);
  }

  /** A lane that has run out of turns answers "done". */
  async answer(request: ModelRequest): Promise<Step[]> {
    const turn = this.turns[this.requests.length] ?? DONE;
    this.requests.push(request);
    return [typeof turn === 'function' ? await turn(request) : turn].flat();
  }
}

export class Lanes {
  readonly main: Lane;
  private readonly agents: Map<string, Lane>;

  constructor(script: Script) {
    this.main = new Lane(script.main);
    this.agents = new Map(Object.entries(script.agents ?? {}).map(([marker, turns]) => [marker, new Lane(turns)]));
  }

  agent(marker: string): Lane {
    const lane = this.agents.get(marker);
    if (!lane) throw new Error(`The script has no subagent lane marked ${JSON.stringify(marker)}.`);
    return lane;
  }

  /** A request that offers no tools is housekeeping, such as a title, and takes no turn. */
  async answer(request: ModelRequest): Promise<Step[]> {
    if (request.tools.length === 0) return [DONE];
    const marked = [...this.agents].find(([marker]) => request.opening.includes(marker));
    return (marked?.[1] ?? this.main).answer(request);
  }
}
