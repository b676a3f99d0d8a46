import { NOTES_FILE } from './wording.js';

/** The lists of words that cues name. */
export const VOCABULARY: Readonly<Record<string, string>> = {
  FILLER: 'and but also so ok okay no yes yeah hey oh btw fyi please just then now maybe again note actually important',
  ASKING:
    'and also please lets can_you could_you would_you will_you can_we could_we you_to you_should you_must need_to have_to we_should sure_to sure_you',
  /** How a team works. A program may be said to `check`, `call` or `return`, so those are not here. */
  CUSTOM: `use commit push force-push force_push merge rebase squash amend write put keep edit touch modify mock prefer name
    hardcode hard-code deploy release pin follow prefix indent work branch install import`,
  /** What an agent can be told to do. What a feature does, such as `show` or `send`, is not here. */
  WORK: `CUSTOM run ask check add make create update delete remove read test verify confirm tell let explain answer reply
    respond format lint build rebuild bump change leave include mention assume guess skip start open give do avoid document
    review wait stop try look search stage sign stick reference summarize summarise double-check double_check disable
    suppress generate regenerate activate restart kill pull go be clean show_me say talk speak split wrap link`,
  ORDER: 'dont always never make_sure you_should you_must you_need you_have i_want i_need i_expect id_like id_rather',
  /** After "always" or "never", these begin a report or describe a feature. */
  REPORT: `mind been got gotten seen saw had heard thought knew did done ran went came said gonna the a an on in at with when
    if after before true false null empty zero same again once even really just good better fail hang crash show display
    render return redirect code visible *ed *ing *es *ts *ns *ws *ks *ds *ls *ps *ys *rs *gs *ms`,
  SUBJECT: 'it they i we you to the a should must will would can',
  THAT: 'this that it them these those',
  LATER:
    'going_forward moving_forward in_future in_the_future for_future_reference for_the_future next_time for_next_time',
  HERE: 'in_this_repo in_our_repo for_this_repo on_this_repo across_this_repo in_this_team on_this_team in_our_team',
  /** What a team has conventions for. */
  THINGS: `commits commit_message commit_messages prs pull_requests pr_titles pr_descriptions branch_names branches imports
    comments docstrings migrations tests dependencies secrets emoji emojis em_dashes em-dashes semicolons type_hints`,
  TOOL: 'npm pnpm npx yarn bun bunx uv pip pip3 poetry conda python python3 rg ripgrep grep gh make jest vitest tabs spaces',
  NOTE_DOWN: 'add put write note save record document store capture mention include append jot stick commit',
  LESSON: 'note rule line reminder lesson learning instruction instructions convention preference something',
  FILE: `${NOTES_FILE} the_${NOTES_FILE} your_${NOTES_FILE} our_${NOTES_FILE} my_${NOTES_FILE} the_*_${NOTES_FILE} *_repo_${NOTES_FILE}`,
  NOTES: `FILE your_memory your_memories your_rules your_instructions your_notes repo_memory the_repo_memory the_repo_rules
    cursor_rules the_cursor_rules the_agent_instructions the_rules_file the_lessons`,
};
