/** What a person changes from outside a session. */
import type { Settings } from '../../engine/settings/settings.js';
import { DiskWorkspace } from '../../engine/workspace/disk.js';
import { newId } from '../../events/ids.js';
import type { Draft, LedgerEvent, SuggestionMade } from '../../events/types.js';
import type { Answer } from '../../events/values.js';
import { InputError } from '../../platform/errors.js';
import type { Project } from '../../platform/project.js';
import { compareText } from '../../platform/text.js';
import { storeDecisions, transact } from '../../store/append.js';
import { loadDecisions } from '../../store/cache/sessions.js';
import { currentSnapshot } from '../../store/cache/snapshot-cache.js';
import { Journal, maskingFor, type Stamper } from '../../store/journal.js';
import { recordAnswer } from './preference-manager.js';
import type { Decisions } from './preferences.js';
import type { Suggestion } from './suggestions.js';

function stamperFor(project: Project, settings: Settings): Stamper {
  const nowMs = Date.now();
  return {
    nowMs,
    idFor: () => newId(nowMs),
    masking: maskingFor(settings.privacy, new DiskWorkspace(project).masking),
  };
}

/** Needs no lock: two decisions with one revision are ordered by their ids. */
export function decideForProject(
  project: Project,
  settings: Settings,
  decide: (held: Decisions) => Draft[],
): LedgerEvent[] {
  const journal = new Journal(undefined, loadDecisions(project), stamperFor(project, settings));
  journal.add(decide(journal.decisions));
  storeDecisions(project, journal.events);
  return journal.events;
}

const awaitsAnswer = ({ made, answer, stage }: Suggestion): boolean =>
  made.action !== 'delegate' && !answer && (stage === 'open' || stage === 'ignored');

/** The suggestion with this id, or its unique start or end; without one, the latest that nobody has answered. */
export function findSuggestion(project: Project, id?: string): { made: SuggestionMade; host: string | undefined } {
  const wanted = id?.toUpperCase();
  const matches = currentSnapshot(project)
    .recent()
    .flatMap(({ state }) => state.suggestions.map((suggestion) => ({ ...suggestion, host: state.host })))
    .filter((one) => (wanted ? one.made.id.startsWith(wanted) || one.made.id.endsWith(wanted) : awaitsAnswer(one)))
    .sort((a, b) => compareText(b.made.id, a.made.id));
  const [found] = matches;
  if (!found)
    throw new InputError(id ? `no recent suggestion has the id ${id}` : 'no suggestion is waiting for an answer');
  if (id && matches.length > 1) throw new InputError(`${matches.length} suggestions match ${id}; give more of the id`);
  return found;
}

export function answerSuggestion(project: Project, settings: Settings, made: SuggestionMade, answer: Answer): void {
  transact(project, { id: made.session }, (state, decisions) => {
    const given = state.suggestions.find((suggestion) => suggestion.made.id === made.id)?.answer;
    if (given) throw new InputError(`suggestion ${made.id} was already answered with ${given}`);
    const journal = new Journal(state, decisions, stamperFor(project, settings));
    journal.add(recordAnswer(decisions, made, answer));
    return journal;
  });
}
