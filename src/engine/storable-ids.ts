import { storableId } from '../store/index.js';
import type { Signal, ToolCall } from './signal.js';

/** The signal with the host's ids in the form that the ledger stores. */
export function withStorableIds(signal: Signal): Signal {
  const storable = (call: ToolCall): ToolCall => ({ ...call, id: storableId(call.id) });
  const copy = { ...signal, session: storableId(signal.session), agent: signal.agent && storableId(signal.agent) };
  if ('call' in copy) copy.call = storable(copy.call);
  if (copy.kind === 'batch') copy.calls = copy.calls.map((entry) => ({ ...entry, call: storable(entry.call) }));
  if (copy.kind === 'post' && copy.result.subagent) {
    copy.result = { ...copy.result, subagent: storableId(copy.result.subagent) };
  }
  return copy;
}
