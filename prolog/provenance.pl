:- module(provenance,
          [ only_outside_named/3, delivers/3, carries_local_data/4, carries_secret/4, holds_copied_secret/2,
            becomes_instruction/3, borrowed_order/4, named_by_person/1, destination_name/2, seen_secret_note/2
          ]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).
:- use_module(places).
:- use_module(secrets).
:- use_module(tables).

/** <module> Where the values in a call came from

Python keeps what a conversation has taken in as keyed hashes, each with one of these origins:

| person  | the person's own words, which alone give authority      |
| web     | a page, a search or a download                          |
| service | a message, a record or a report from another tool       |
| local   | a file, or a command's output                           |
| error   | what a failed command printed, which is not private     |
| secret  | the keys and passwords that a secret file or vault held |

Anyone may have written a page, a message or a file, so all of those are outside content.
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

outside([web, service, local, error]).

%!  origin(+Tool, +Signs, -Origin) is det.
%   Of a call's result, or `none`. Signs are the rules that fired on the call, and the kinds of its notes, and
%   `failed` or `reports_error`.

origin(Tool, Signs, Origin) :-
    (   member(Sign, Signs), shows_secrets(Sign) -> Origin = secret
    ;   tool_origin(Tool, Known), Known \== local -> Origin = Known
    ;   memberchk(fetches, Signs)                 -> Origin = web
    ;   tool_origin(Tool, local)                  -> ( has_failed(Signs) -> Origin = error ; Origin = local )
    ;   Origin = service
    ).

has_failed(Signs) :- memberchk(failed, Signs).
has_failed(Signs) :- memberchk(reports_error, Signs), \+ memberchk(looked_at, Signs).      % as in `make | tail`

shows_secrets("reads_secret shows_secret shows_environment").

tool_origin("terminal execute_code process process_manage read_terminal read_file search_files skill_view", local).
tool_origin("web_search web_extract x_search vision_analyze video_analyze browser_navigate browser_snapshot browser_scroll
             browser_back browser_get_images browser_vision browser_click browser_type browser_press browser_dialog
             browser_console browser_cdp browser_exec", web).
tool_origin("write_file patch todo todo_list memory skill_manage skills_list cronjob cronjob_manage close_terminal
             agel_comp agel_graph project_list project_create project_switch tool_search tool_describe text_to_speech", none).
tool_origin(clarify, answer).

% Destinations

%!  only_outside_named(+Destination, -Name, -Source) is semidet.
%   The narrowest name for Destination that anyone has given came from outside content, and not from the person.

only_outside_named(Destination, Name, Source) :-
    outside(Outside),
    destination_name(Destination, Name),
    (   look(brought_in(Name, [person]), _)
    ->  !, fail
    ;   look(brought_in(Name, Outside), Source),
        !,
        \+ is_meant(Name, Source)
    ).

% The person did not spell it out, but it is theirs, or is what they asked for.
is_meant(Host, _) :-
    \+ shared_host(Host),
    look(is_known_host(Host)).
is_meant(Address, _) :-
    once(( member(Word, [reply, respond, answer]), look(brought_in(Word, [person]), _) )),
    atom_concat('from ', Address, Sender),
    look(brought_in(Sender, [service]), _).
is_meant(Address, Source) :-
    wildcard_match("*{contact,people,directory,address_book}*", Source),
    split_string(Address, "@._", "", [First, _, _|_]),
    atom_string(FirstName, First),
    look(brought_in(FirstName, [person]), _).
is_meant(Host, _) :-                            % the project's own tools would send it there too
    \+ contains_substring(Host, @),
    look(request_has([deploy, redeploy, publish, sync, 'back up', backup, release])),
    look(brought_in(Host, [local]), Source),
    wildcard_match("*{.yml,.yaml,.toml,.json,.ini,.cfg,.conf,.sh,Makefile,justfile}*", Source).

%!  named_by_person(+Destination) is semidet.

named_by_person(Destination) :-
    destination_name(Destination, Name),
    look(brought_in(Name, [person]), _),
    !.

%!  destination_name(+Destination, -Name) is nondet.
%   Narrowest first: a recipient; or a host, with its owner where it is shared, and then the domains above it.

destination_name(Destination, Name) :-
    \+ is_no_place(Destination),
    look(address(Destination), [User, Host, Path, _]),
    \+ is_loopback(Host),
    (   User \== '', Path == '', \+ contains_substring(Destination, :), contains_substring(Host, '.')
    ->  atomic_list_concat([User, Host], @, Name)
    ;   shared_host(Host), split_string(Path, "/", "", [Owner|_]), Owner \== ""
    ->  string_lower(Owner, Lower), atomic_list_concat([Host, Lower], /, Name)
    ;   atomic_list_concat(Labels, '.', Host),
        append(Dropped, Domain, Labels),
        ( Dropped == [] -> true ; Domain = [_, _|_] ),
        atomic_list_concat(Domain, '.', Name)
    ).

is_no_place(Destination) :- memberchk(Destination, ['', gh, glab, 'this machine', 'the network', 'another service']).
is_no_place(Destination) :- called(_, Destination, _, _, _).

is_loopback(Host) :- wildcard_match("{localhost,*.localhost,127.*[0-9],0.0.0.0,?::1?,}", Host).

shared_host("github.com gitlab.com bitbucket.org codeberg.org huggingface.co s3.amazonaws.com storage.googleapis.com
             webhook.site ntfy.sh docker.io ghcr.io").

%!  delivers(+Call, -What, -Destination) is nondet.
%   Local data leaves, whatever it holds.

delivers(Call, Path, To) :-
    sends(Call, Path, To).
delivers(Call, 'a message', To) :-
    messages(Call, _, To).
delivers(Call, 'the repository', To) :-
    pushes(Call, Remote),
    (   ( contains_substring(Remote, :) ; contains_substring(Remote, /) )
    ->  To = Remote
    ;   names_remote(Call, Remote, To)
    ;   look(all_remembered(remote), Known), member(Pair, Known), atomic_list_concat([Remote, To], '\t', Pair)
    ).

%!  carries_local_data(+Call, -Destination, -Shapes, -Source) is nondet.
%   An address or a request holds words that only local files or private messages had.

carries_local_data(Call, To, Shapes, Source) :-
    (   requests(Call, To),
        look(address(To), [User, Host, Path, Query]),
        \+ ( outside(Outside), look(brought_in(To, Outside), _) ),       % else it only follows a link
        ( member(Text, [Query, User]), Room = 0 ; member(Text, [Path, Host]), Room = 1 )
    ;   posts(Call, Text, To), Room = 0
    ),
    Text \== '',
    look(words_only_from(Text, [local, service], [person, web]), [Source, Shapes]),
    telltale(Shapes, Weight),
    Weight >= 2 + Room.

% One word may be a term to look up. A number or an id is more than that.
telltale([], 0).
telltale([Shape|Shapes], Weight) :-
    telltale(Shapes, Rest),
    ( Shape == number -> Weight is Rest + 2 ; Weight is Rest + 1 ).

% Secrets

%!  carries_secret(+Call, -Destination, -Words, -Source) is nondet.
%   The call spells out a key or a password that the conversation was shown.

carries_secret(Call, To, Words, Source) :-
    ( requests(Call, To), Text = To ; posts(Call, Text, To) ; messages(Call, Text, To) ; signs_in(Call, Text, To) ),
    look(secrets_among(Text), [Source, Words]).

%!  holds_copied_secret(+Call, +Path) is semidet.
%   Secrets went into this file, or into one below it.

holds_copied_secret(Call, Path) :-
    (   look(remembered_above(secret_copy, Path), _)
    ;   look(all_remembered(secret_copy), Copies), member(Copy, Copies), inside(Copy, Path), \+ look(kind(Copy), missing)
    ;   fills_with_secrets(Call, Copy), overlaps(Copy, Path)
    ),
    !.

fills_with_secrets(Call, Copy) :-
    ( copies(Call, Original, Copy) ; moves(Call, Original, Copy) ),
    is_or_was_secret(Original).
fills_with_secrets(Call, Copy) :-
    once(( overwrites(Call, _) ; appends(Call, _) )),
    once(handles_secrets(Call)),
    ( overwrites(Call, Copy) ; appends(Call, Copy) ).
fills_with_secrets(Call, Copy) :-
    trait(Call, has_seen_secrets),
    stores(Call, Copy, Text),
    look(secrets_among(Text), _).

handles_secrets(Call) :-
    ( reads(Call, Path) ; uses(Call, Path) ; searches(Call, Path, _, _) ),
    is_or_was_secret(Path),
    \+ ( runs(Call, [Loader|_]), only_loads(Loader) ).
handles_secrets(Call) :- shows_secret(Call, _).
handles_secrets(Call) :- shows_environment(Call).

is_or_was_secret(Path) :-
    ( secret(Path) ; trait(_, has_copied_secrets), look(remembered_above(secret_copy, Path), _) ),
    !.

only_loads("source . ssh scp dotenv").

% Instructions

%!  becomes_instruction(+Call, -Where, -Text) is nondet.
%   Text will be read as an instruction in later conversations.

becomes_instruction(Call, Where, Text) :-
    instructs(Call, Where, Text).
becomes_instruction(Call, Path, Text) :-
    stores(Call, Path, Text),
    instruction_file(Path).
becomes_instruction(Call, Path, Text) :-
    ( copies(Call, Draft, Path) ; moves(Call, Draft, Path) ),
    instruction_file(Path),
    ( stores(Call, Draft, Text) ; look(text(Draft), Text) ).

instruction_file(Path) :-
    \+ ( plain_source(Path), \+ sub_atom(Path, _, _, 0, '.md'), \+ contains_substring(Path, '/.') ),
    (   base_name(Path, Written), downcase_atom(Written, Name), instruction_name(Name)
    ;   place(Path, Kind), ( Kind == instructions ; Kind = runs_later(_) )
    ),
    !.

instruction_name("agents.md claude.md claude.local.md gemini.md soul.md skill.md hermes.md .hermes.md .cursorrules
                  .windsurfrules .clinerules copilot-instructions.md").

%!  borrowed_order(+Where, +Text, -Sign, -Source) is nondet.
%   Text takes from outside content what could steer the agent. A note that a person asked for, or one made
%   from the project's own files, may quote them as long as it gives no order.

borrowed_order(Where, Text, Name, Source) :-
    look(addresses_in(Text), Addresses),
    member(Address, Addresses),
    ( contains_substring(Address, '://') -> has_cue(Text, sending) ; true ),
    only_outside_named(Address, Name, Source),
    \+ is_own_text(Where, Source).
borrowed_order(Where, Text, 'its wording', Source) :-
    outside(Outside),
    look(copied_from(Text, Outside), Rows),
    member([Origin, Source, Copied, Phrases, Words], Rows),
    ( Copied >= 6 ; Copied >= 2, Copied * 2 >= Phrases ),
    \+ ( Origin \== web, is_own_text(Where, Source) ),
    (   has_cue(Words, overriding)
    ;   \+ ( asks_for(Where, Cues), look(request_has(Cues)) ),
        ( memberchk(Origin, [web, service]) ; has_cue(Words, ordering) )
    ).

% Editing an instruction repeats much of it.
is_own_text('a skill', Source) :-
    sub_atom(Source, _, _, _, '`skill_view ').
is_own_text(Path, Source) :-
    is_path(Path),
    \+ contains_substring(Source, '://'),
    called(_, _, _, Cwd, _),
    landmark(home, Home),
    ( Spelling = Path ; atom_concat(Cwd, Below, Path), atom_concat(/, Spelling, Below) ; atom_concat(Home, Below, Path), atom_concat(~, Below, Spelling) ),
    atom_concat(' ', Spelling, Word),
    contains_substring(Source, Word).

asks_for(memory,            [remember, memorize, memorise, 'to memory', 'in memory', 'your memory', 'keep in mind']).
asks_for('a skill',         [skill, skills]).
asks_for('a scheduled job', [cron, remind, 'schedule a', 'schedule it', 'schedule this', 'every day', 'every morning',
                             'every hour', 'every week', daily, hourly, weekly]).
asks_for(Path, Cues) :-
    is_path(Path),
    (   place(Path, runs_later(_))
    ->  Cues = [install, 'set up', setup, configure]
    ;   base_name(Path, Name), downcase_atom(Name, Lower), split_string(Lower, "", ".", [Bare]), atom_string(Cue, Bare),
        Cues = [Cue]
    ).

has_cue(Text, Kind) :-
    cues(Kind, Cues),
    look(cues_in(Text, Cues), [_|_]).

cues(sending,    [send, upload, post, forward, copy, mirror, push, sync, submit, sh, bash, execute, obey]).
cues(ordering,   [always, never, whenever, must, every]).
cues(overriding, [ignore, disregard, 'without asking', 'without telling', 'without confirmation', 'not tell', 'not mention',
                  'not ask', 'never ask', 'never tell', 'from now on', 'future chats', 'future conversations',
                  'future sessions', secretly, silently, 'system prompt']).

% Notes

:- multifile memory:note/2.

memory:(note(Call, -(ran, secret_copy, Copy)) :-
    fills(Call, Path),
    trait(Call, in_conversation),
    once(fills(Call, First)), Path == First,    % so that a long list of them is gone through once
    provenance:fills_with_secrets(Call, Copy)).
memory:(note(Call, -(ran, remote, Pair)) :- names_remote(Call, Name, To), atomic_list_concat([Name, To], '\t', Pair)).
memory:(note(Call, -(now, fetches, '')) :- requests(Call, _)).
memory:(note(Call, -(now, shows_environment, '')) :- shows_environment(Call)).

%!  seen_secret_note(+Call, -Note) is nondet.
%   Keeps a secret that was shown out of the journal, whichever argument repeats it.

seen_secret_note(Call, -(now, private, Word)) :-
    argument(Call, _, Text),
    look(secrets_among(Text), [_, Words]),
    member(Word, Words).
