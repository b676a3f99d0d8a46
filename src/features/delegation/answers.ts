import type { Engine } from '../../engine/engine.js';
import type { SuggestionMade } from '../../events/types.js';
import type { Answer } from '../../events/values.js';
import { InputError } from '../../platform/errors.js';
import { personIn } from '../../platform/person.js';
import { compareText } from '../../platform/text.js';
import { recordAnswer } from './preference-manager.js';
import { preferencesIn } from './preferences.js';
import { DELEGATION } from './projection.js';
import type { Suggestion } from './suggestions.js';

const awaitsAnswer = ({ made, answer, stage }: Suggestion): boolean =>
  made.action !== 'delegate' && !answer && (stage === 'open' || stage === 'ignored');

/** The suggestion with this id, or its unique start or end; without one, the latest that nobody has answered. */
export function findSuggestion({ store }: Engine, id?: string): SuggestionMade {
  const wanted = id?.toUpperCase();
  const matches = store
    .aggregate((ledger) => ledger.latest(DELEGATION))
    .flatMap(({ suggestions }) => suggestions)
    .filter((one) => (wanted ? one.made.id.startsWith(wanted) || one.made.id.endsWith(wanted) : awaitsAnswer(one)))
    .sort((a, b) => compareText(b.made.id, a.made.id));
  const [found] = matches;
  if (!found)
    throw new InputError(id ? `no recent suggestion has the id ${id}` : 'no suggestion is waiting for an answer');
  if (id && matches.length > 1) throw new InputError(`${matches.length} suggestions match ${id}; give more of the id`);
  return found.made;
}

/** Records the answer of whoever runs this process. Gives their pseudonym, if they have a git identity. */
export function answerSuggestion(engine: Engine, made: SuggestionMade, answer: Answer): string | undefined {
  const person = personIn(engine.project);
  engine.append(made.session, (journal) => {
    const state = journal.stateOf(DELEGATION);
    const given = state.suggestions.find((suggestion) => suggestion.made.id === made.id)?.answer;
    if (given) throw new InputError(`suggestion ${made.id} was already answered with ${given}`);
    journal.add(
      recordAnswer(
        state,
        preferencesIn(
          (one) => journal.stateOf(one),
          () => person,
        ),
        made,
        answer,
      ),
    );
  });
  return person;
}
