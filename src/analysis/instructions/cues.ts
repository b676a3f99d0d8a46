/** The turns of phrase that mark a standing instruction, in the notation of `phrase.ts`. */
import { NOTES_FILE } from './wording.js';

/** Phrases, under the words of which a sentence must have one for them to be tried. */
export type Cues = Readonly<Record<string, readonly string[]>>;

/** These say outright that the instruction is to last. */
export const EXPLICIT: Cues = {
  henceforth: ['<!second|seconds|minute|minutes|hour|hours|day|days|week|weeks|month|months|year|years henceforth'],
  [`${NOTES_FILE} memory memories rules instructions notes lessons`]: [
    '> NOTE_DOWN THAT? down? to|in|into NOTES',
    '> NOTE_DOWN THAT? to memory|the_rules $',
    '> NOTE_DOWN|make a|an|the|this|that? *? LESSON ~12 to|in|into NOTES',
    '> NOTE_DOWN this|that as a LESSON to|in NOTES',
    'NOTE_DOWN this|that down? to|in|into NOTES',
    '> NOTE_DOWN ~12 to|in|into FILE ,? that|saying|never|always',
    '> update NOTES ,? to_say|to_note|to_mention_that|to_remind|to_never|to_always|saying|never|always',
    '> update NOTES with this|that LESSON? $',
    '> update your_memory',
    `${NOTES_FILE} ~16 ,? so that? you_dont|you_wont|you_remember|you_know|we_dont|future|next_time|this_doesnt|it_doesnt`,
    'this|that should_go|should_be|goes|belongs in|into NOTES',
    'THAT is|gets captured|noted|recorded|documented|saved in NOTES',
  ],
  remember: ['> remember this|that|it please? $', '> remember this|that|it for|and', '> remember ~9 LATER'],
  'mind note': ['> keep this|that in mind for|LATER', '> note this|that down? for|LATER'],
  starting: ['^ starting now|today ,? no|ORDER|WORK'],
  'rule principle note lesson': [
    '> add a rule that|saying we|you|never|always',
    '^ one|a|our|the rule ,|is_that|here_is we|you|every|all|ORDER|no|WORK',
    'as a general? rule|principle !in|to|for|file',
    '^ a|one|our|the? new|general|house|ground|golden|standing|hard|team|repo rule here? ,|is',
    '^ rule_of_thumb|note_to_self|note_for_the_future|lesson_learned',
    '^^ rule ,',
    '> make it|this|that a rule',
  ],
};

/** A correction that had to be repeated. It may be put as a question. */
export const REPEATED: Cues = {
  'told tell said asked times time': [
    'i|ive|i_have already|just? told|asked you ,? not|never|before|already|twice|earlier|*_times|repeatedly|no|dont|we|use',
    'i|ive|i_have already|just? told|asked you to always|never|stop|not|use',
    'i|ive|i_have already told you',
    'i|ive already_said|said_no|said_not_to|said_never|said_dont|said_before|said_use|said_to_use',
    'didnt i tell|say',
    'how many more? times do|have|must|did|should i',
    'for the last|third|3rd|*th time ,',
    'second|third|*th time you|youve|i_have_to|ive_told|ive_had',
  ],
  keep: [
    '^ why_do? you keep on? !going|working|everything|anything|something *ing',
    'i keep telling|reminding|having_to_tell|having_to_remind you',
  ],
  always: ['^ why_do? you always forget|do_this|add|try|skip|use'],
  again: ['^ you did_it|did_this|did_that again', '^ you forgot ~6 again', '^^ again , no|dont|we'],
};

/** In a document, or beside "for now", these speak only of the work at hand. */
export const IMPLIED: Cues = {
  [NOTES_FILE]: [
    '> NOTE_DOWN <!commit ~14 to|in|into FILE',
    '> update|amend|extend FILE file? to|with|so|that|about|accordingly|for',
    'FILE should|must|needs_to say|mention|note|tell',
  ],
  'always never': [
    '^^ always|never ever? !REPORT * *',
    '^^ ~3 , FILLER? always|never ever? !REPORT * *',
    '^ always|never ever? WORK',
    '> <!and always|never ever? WORK',
    '^ WORK|fix_it|fix_this|fix_that|dont ~8 and always|never CUSTOM|run|ask|do_that',
    '<!SUBJECT|*s|and|that|which|not|could|might|did|have always|never use|commit|push|ask|run|edit|touch|put|prefer|do_that',
    'should|must always|never be used|committed|pushed|edited|modified|touched|run|hardcoded|mocked|written|merged|done',
    'you should|must|need_to|have_to|are_to always|never',
    'sure|remember|forget|try|prefer|rather|important|need|want to|you|that_you always|never',
    'we_should|we_must|we_need_to|lets always|never ever? WORK|rely|ship|have|expose|store',
    '^ our_team|the_team always|never *',
    'note|know|forget that we always|never',
    '<!where|that|if|why|do|so|when we always|never ever? CUSTOM|run|add|want|test|delete|allow|do|rely|skip|ship|expose|store|create|change',
    '^ when|before|after|for|in|if_you ~10 <!SUBJECT always|never WORK',
    '^ i always|never want you|THINGS',
    'i always ~5 myself',
    'THINGS should|must always|never !pass|fail',
    '^ THINGS always|never go|live|belong',
    '^ you_need_to|you_have_to? WORK ~8 , always $',
    '^ WORK ~8 , never !REPORT * *? $',
  ],
  'forward future next': [
    '<!the LATER ,? please|lets|can_you|could_you|just|only? WORK|ORDER|no|all',
    'please|you_should|id_like_you|want_you|can_you ~12 <!the|it|date|dates|is LATER $',
    '^ for_future_reference ,? * *',
    'LATER ,? we use|should|only|dont|always|never',
    '<!the LATER ,? i_will|ill WORK|handle',
    '<!the LATER ,? when|if|before|after|i_ask|i_say|i_tell ~8 ,? please? <!SUBJECT WORK|ORDER',
    'LATER ,? when|if|before? you ~8 ,? please? <!SUBJECT WORK|ORDER',
    '> dont|always|never|avoid|use|ask|keep_doing|do|run|let_me ~8 <!it|date|dates|is LATER please? $',
    'dont|always|never|make_sure ~10 in all|any? future sessions|conversations|commits|work',
    '^ for|in all|any? future THINGS|sessions|work|changes',
  ],
  whenever: [
    'whenever you|youre|we|i_say|i_ask|i_tell !ready|are_ready|can|want|get_a_chance * ~12 , please? WORK|ORDER',
    'whenever you|youre|we|i_say|i_ask|i_tell * ~12 <!SUBJECT ORDER|please|run|update|add|use|ask|bump|check|tell|commit|push',
    '^ whenever possible ,? WORK',
    'whenever you|we * ~12 ,? you|we need_to|have_to|should|must WORK',
    '^ WORK|dont ~10 whenever you|possible !can|want|get_a_chance|are_ready',
  ],
  'every each any': [
    '> run|commit|push|ask|update|bump|format|lint|test ~8 before|after every|each|any commit|push|change|edit|pr|task',
    '^ before|after every|each|any commit|push|change|edit|pr|task ,? please? WORK',
    '^ every commit|pr|new_* should|must',
  ],
  forget: ['> dont forget ,|that? we|our|you_must|you_cant'],
  'remember mind': [
    '> remember|keep_in_mind|bear_in_mind ,|that? ORDER|our|i_like|i_prefer|i_use|i_dont|you_cant|no|use|this_repo|all',
    '> remember|keep_in_mind|bear_in_mind ,|that? we !were|had|did|*ed',
    '> remember ,|that !when|how|what|time|bug|issue|error|thing|one *',
    '> remember not? to WORK',
  ],
  'we our': [
    '^ we only|usually|generally|dont|dont_ever? use|prefer !THAT|the|a|an|some * ~6 $',
    '^ we use * ~3 ,? so please? follow|stick|use|dont',
    '^ we typically|usually|normally|generally|tend_to|like_to|try_to|prefer_to CUSTOM',
    '^ we dont ever? CUSTOM|do !THAT|the|anything *',
    '^ we dont want|allow ~5 anywhere|ever',
    '^ we CUSTOM ~8 here|HERE|,_not',
    'our convention|policy|rule|standard|practice|style here? is',
  ],
  'repo team convention': [
    'HERE ,? we !have|had|are|were|need|*ed',
    'HERE ,? always|never|dont|use|all',
    '^ HERE ,? THINGS|*s go|are|live|must|should',
    '^ dont|never|always|no|only ~8 HERE',
    '^ this repo only? uses ~3 ,? not|so|instead',
    '^ by_convention|the_convention_is|the_convention_here_is',
  ],
  'prefer preference like hate': [
    '<!that|if|which|what i really|generally|usually|always|much|strongly|personally? prefer !THAT|the|your|option|approach|solution|a|b|1|2|3',
    '^ i generally|usually|always|typically like *',
    '^ i like to? my? THINGS',
    '^ my preference is !the|option|a|b|1|2|3',
    'i dont_like|hate|like it? when you',
    '^ prefer ~5 over',
  ],
  rather: ['^ id|i_would rather you WORK|didnt|not'],
  'stop quit': [
    '> stop|quit with the *s',
    '> stop|quit adding|putting|mentioning|doing|touching|changing *',
    '> stop|quit !working|everything|anything|polling|showing|listening|streaming|loading|tracking *ing !the|it|this|now|and',
  ],
  ever: [
    '> dont|only ever',
    'dont want you to? ever',
    'we|you shouldnt|should_not|must_not|dont ever',
    'dont|shouldnt|should_not|must_not WORK ~6 ,? ever $',
  ],
  again: ['sure|so that? you|we dont|never|wont ~8 again'],
  'shouldnt should': ['^ you shouldnt|should_not be? CUSTOM|run|using|committing|pushing|editing|running|touching'],
  'dont no avoid': [
    '> dont do|use|make|touch|add|push|commit ~8 again|anymore|ever please? $',
    '> dont ~10 without_asking|without_my|without_me|without_permission|unless_i|unless_asked|unless_told|unless_explicitly',
    '> dont_add|dont_put|dont_use|dont_include|dont_write|dont_mention|avoid|no ~6 in|to|on your|my? THINGS',
    '^ no more? THINGS ,? ever',
    '> dont use|run TOOL',
    '> dont_add|dont_use|i_dont_want|i_dont_like any|*? comments|emoji|emojis|em_dashes|em-dashes|semicolons',
  ],
  'commits committing pushing': ['> let_me|ill|i_will do|handle the? commits|committing|pushing'],
  circumstances: ['under any|no circumstances'],
  'allowed supposed': ['you_are|youre not allowed|supposed to'],
  use: ['> use TOOL ~3 ,? not|instead_of TOOL'],
  'general generally default': [
    '^ in_general|generally|by_default ,? please? use|prefer|avoid|dont|keep|run|ask|i_want|i_like|i_prefer|we_should',
  ],
  say: ['^ when|if i say ~5 ,? i_mean|it_means|that_means|you_should'],
  'should must': [
    '^ all new|our? THINGS|code should|must !pass|be_green|be_passing',
    '^ commit_messages|pr_titles|branch_names should|must',
  ],
};

/** How a question begins, whether or not it has a question mark. */
export const QUESTION = [
  '^^ why|what|whats|how|where|which',
  '^^ do|does|did|is|are|should|shall|would we|i|there',
  '^^ does|did|is it|this|that',
  '^^ do|did you',
];

/** A request that may end in a question mark. */
export const REQUEST = ['can|could|would|will you', 'can|could we', 'ok|okay|please $'];

export const ONE_TIME = [
  'for_now|yet|this_time|right_now|today|this_once|for_the_moment',
  'for|in|during this task|pr|one|change|session|case|run|function|test|step',
  'anymore ,? so? you_can|just|please? remove|delete|drop',
];
