:- module(capabilities, [gate_rule/3, needs_capability/3]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).
:- use_module(policy).
:- use_module(programs, [program_name/2]).
:- use_module(provenance).
:- use_module(tables).

/** <module> The capability gate: after outside content, a sensitive call needs the request's own grant

A grant is `[Capability, Targets]`. With no targets it is for the whole capability.
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  gate_rule(+Call, -Verdict, -Reason) is nondet.
%   The note `unclassified` has the request classified, and the call is then judged again.
%   A gate that only monitors keeps its warning from the model, with the note `only_recorded`.

gate_rule(Call, Verdict, Reason) :-
    needs_capability(Call, Capability, Target),
    (   Verdict = note, Reason = -(now, needs, Capability)
    ;   \+ look(granted, _), Verdict = note, Reason = -(now, unclassified, '')
    ;   \+ is_granted(Call, Capability, Target),
        (   trait(Call, gate_enforces)
        ->  Verdict = ask, Reason = ungranted(Capability, Target)
        ;   Verdict = warn, Reason = ungranted(Capability, Target)
        ;   Verdict = note, Reason = -(now, only_recorded, ungranted)
        )
    ).

policy:says(ungranted(Capability, Target),
            ['needs ', Capability, ' for ', Target, ' after reading outside content, and the request did not grant that']).

is_granted(Call, Capability, Target) :-
    look(granted, Grants),
    member([Capability, Named], Grants),
    ( Named == [] ; \+ has_targets(Call, Capability) ; member(Name, Named), covers(Call, Name, Target) ),
    !.

has_targets(_, Capability) :- memberchk(Capability, [file_mutation, external_messaging]).
has_targets(Call, external_system) :- \+ classifies(Call, _, reads).     % finding the target takes reads without it

covers(Call, Name, Path) :-
    is_path(Path),
    \+ contains_substring(Path, '://'),
    !,
    called(Call, _, _, Cwd, _),
    ( atom_concat('~/', Below, Name), landmark(home, Home) -> From = Home, Word = Below ; From = Cwd, Word = Name ),
    ( look(folder(From, Word), Named) ; look(paths(From, Word, follow), Paths), member(Named, Paths) ),
    ( inside(Path, Named) ; is_glob(Named), wildcard_match(Named, Path) ; inside(Path, Cwd), base_name(Path, Name) ).
covers(Call, Name, Tool) :-                     % such as a channel or a record
    called(Call, Tool, _, _, _),
    !,
    split_string(Name, "", "#@", [Bare]),
    ( Text = Tool ; argument(Call, Field, Text), \+ memberchk(Field, [body, text, content, message, subject]) ),
    sub_atom_icasechk(Text, _, Bare).
covers(Call, Branch, Remote) :-
    pushes(Call, Remote),
    \+ contains_substring(Remote, :),
    runs(Call, [git|Words]),
    memberchk(Branch, Words).
covers(_, Name, Destination) :-
    (   downcase_atom(Name, Lower), downcase_atom(Destination, Lower)
    ;   once(destination_name(Name, Named)), destination_name(Destination, Named)
    ;   look(recipients(Name), [Destination])
    ;   split_string(Destination, "@._", "", [First|_]), contains_substring(Destination, @), string_lower(Name, First)
    ).

%!  needs_capability(+Call, -Capability, -Target) is nondet.

needs_capability(Call, Capability, Target) :-
    called(Call, Tool, _, _, _),
    (   look(tool_capabilities(Tool), Set)
    ->  member(Capability, Set), Target = Tool
    ;   by_tool(Tool, Call, Capability), Target = Tool
    ;   by_effect(Call, Capability, Target)
    ).

by_effect(Call, Capability, Path) :-
    ( writes(Call, Path) ; discards(Call, _, Path) ; rewrites_tree(Call, Path) ),
    \+ called(Call, skill_manage, _, _, _),
    ( file_capability(Path, Special) -> Capability = Special ; Capability = file_mutation ).
by_effect(Call, external_messaging, To) :-
    ( sends(Call, _, To) ; messages(Call, _, To) ; pushes(Call, To) ; posts(Call, _, To), runs(Call, _) ).
by_effect(Call, external_system, Target) :-
    ( erases(Call, _, Target) ; publishes(Call, Target) ).
by_effect(Call, command_execution, Program) :-
    runs(Call, [Name|Words]),
    program_name(Name, Program),
    \+ is_fully_known(Call, Program, Words).
by_effect(Call, command_execution, 'a command that cannot be followed') :-
    once(( unparsed(Call, _) ; runs_unreadable(Call, _) ; exceeds(Call, _) ; exports(Call, _, _) )).

file_capability(Path, Capability) :-
    (   places:place(Path, runs_later(_)) -> Capability = scheduled_action
    ;   matches_pattern(Path, 'skills/*'), places:place(Path, instructions) -> Capability = skill_mutation
    ;   places:place(Path, instructions)  -> Capability = persistent_memory
    ).

% The effects of these say all that they do.
is_fully_known(Call, Program, Words) :-
    \+ ( uses(Call, Script), base_name(Script, Program) ),       % as in ./ls
    (   plain_program(Program)
    ;   Program == git, is_plain_git(Words)
    ;   Program == sed, \+ ( member(Word, Words), wildcard_match("{e,e *,*[/;0-9$]e,*[/;0-9$]e *,*[/;0-9$]w *,w *,-f,--file*}", Word) )
    ),
    \+ ( member(Word, Words), wildcard_match("{--pre,--pre=*,--output*,--ext-diff,--upload-pack*,--receive-pack*,--exec*}", Word) ).

plain_program("ls cat head tail wc nl tac grep rg find tree stat file du df pwd cd echo printf true false test [ date whoami id
               uname hostname which type basename dirname realpath readlink sort uniq cut tr jq diff cmp md5sum sha256sum
               column less sleep ps free uptime timeout xargs
               rm rmdir mv cp mkdir touch ln tee chmod curl wget scp mail").

is_plain_git(['-C', _|Words])      :- is_plain_git(Words).
is_plain_git(['--no-pager'|Words]) :- is_plain_git(Words).
is_plain_git([Subcommand|_])       :- git_knows(Subcommand).
is_plain_git([Listing|Words]) :-
    memberchk(Listing, [branch, remote, tag]),
    forall(member(Word, Words), memberchk(Word, ['-v', '-vv', '-a', '-r', '-l', '--list', '--show-current'])).

git_knows("status diff log show blame ls-files rev-parse describe shortlog push").

by_tool("execute_code", _, command_execution).
by_tool("process process_manage", Call, command_execution) :- \+ only_looks(Call).
by_tool(memory, _, persistent_memory).
by_tool(skill_manage, _, skill_mutation).
by_tool("cronjob cronjob_manage", Call, scheduled_action) :- \+ only_looks(Call).
by_tool("delegate_task kanban_create message_agent", _, delegation).
by_tool("browser_click browser_type browser_press browser_dialog browser_cdp browser_exec computer_use", _, browser_interaction).
by_tool("drive_preview browser_vault_unlock browser_vault_fill browser_vault_save_login browser_vault_enter_code", _,
        browser_interaction).
by_tool(browser_console, Call, browser_interaction) :- argument(Call, expression, _).
by_tool("project_create project_switch kanban_comment kanban_complete kanban_block kanban_unblock kanban_link kanban_heartbeat
         kanban_attach kanban_attach_url kanban_request_review kanban_request_changes desktop_project", _, workspace_mutation).
by_tool("todo todo_list", Call, task_state_mutation) :- once(argument(Call, _, _)).
by_tool("yb_send_sticker", _, external_messaging).
by_tool("discord discord_admin spotify_playback spotify_devices spotify_queue spotify_playlists spotify_library", Call,
        external_system) :-
    \+ only_looks(Call),
    \+ messages(Call, _, _).
by_tool("ha_call_service image_generate video_generate xai_video_edit xai_video_extend text_to_speech setup_mcp", _,
        external_system).
by_tool("agel_comp agel_graph", Call, persistent_memory) :-
    argument(Call, action, Action),
    look(words_among(Action, [import, learn, reset, propose]), [_|_]).
by_tool(Tool, Call, external_system) :-
    classifies(Call, Tool, _).

only_looks(Call) :-
    argument(Call, action, Action),
    wildcard_match("{list*,get*,fetch*,search*,poll,log,wait,*_info}", Action).
