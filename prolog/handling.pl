:- module(handling, []).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(operator_rules).
:- use_module(paths).
:- use_module(secrets).

/** <module> What Python must know to handle a call with care

The `now` notes come with every decision. Particulars are worked out only for a call that needs a person,
has failed, or has a result to screen.
*/

:- multifile memory:note/2.

% Whole clauses of memory, so that triggers.pl can index them by their first condition.
memory:(note(Call, -(now, searches, Folder)) :- searches(Call, Path, Folder, _), \+ secrets:plain_source(Path)).
memory:(note(Call, -(now, private, Text)) :- stores(Call, Path, Text), secrets:secret(Path)).
memory:(note(Call, -(now, private, Text)) :- edits(Call, Path), secrets:secret(Path), handling:replaced_text(Call, Text)).
memory:(note(Call, -(now, private, Word)) :- types(Call, Word), split_string(Word, " ", " \n", [_])).   % a password?
memory:(note(Call, -(now, sourced, Path)) :- uses(Call, Path), secrets:secret(Path)).
memory:(note(Call, -(now, not_understood, Tool)) :-        % so a room reads it as prose too
            classifies(Call, Tool, executes), trait(Call, in_room), \+ tools:holds_code(Tool, Call)).

replaced_text(Call, Text) :- argument(Call, old_string, Text).
replaced_text(Call, Text) :- argument(Call, patch, Text).
replaced_text(Call, Text) :-                    % sed -i s/old/new/ .env
    runs(Call, [Editor|Words]),
    memberchk(Editor, [sed, gsed, perl, ruby, awk, gawk, yq]),
    member(Script, Words),
    \+ ( sub_atom(Script, 0, 1, _, -), \+ sub_atom(Script, _, _, _, /) ),
    \+ ( edits(Call, Path), base_name(Script, Name), base_name(Path, Name) ),
    Text = Script.

%!  particulars(+Question, -Rows) is det.
%   Each row is a kind and some text. A call that is too complex to follow has the kind `unfathomed`, and
%   one whose approval covers only that very call has `verbatim`.

particulars(Question, Rows) :-
    (   verdict:bounded(( perceive(Question, _), findall(Row, handling:particular(call, Row), Found) ))
    ->  sort(Found, Rows)
    ;   Rows = [[unfathomed, '']]
    ).

particular(Call, [unfathomed, Limit])      :- exceeds(Call, Limit).
particular(Call, [verbatim, ''])           :- called(Call, '(prose)', _, _, _).    % other words may mean anything
particular(Call, [search_root, Path])      :- searches(Call, Path, _, _).
particular(Call, [unlabelled, Path])       :- searches(Call, Path, _, unlabelled).
particular(Call, [meets_secret, Target])   :- meets_secret(Call, Target).
particular(Call, [environment, Name, Text]) :- exports(Call, Name, Text).
particular(Call, [path, Path, Manner])     :- manner(Call, Path, Manner).
particular(Call, [object, Target])         :- object(Call, Target).

meets_secret(Call, Path) :-
    ( accesses(Call, Path) ; edits(Call, Path) ),
    verdict:any_withheld([Path], @(true)).
meets_secret(Call, Command)     :- shows_secret(Call, Command).
meets_secret(Call, environment) :- shows_environment(Call).

% An approval for one manner of treating a path covers no other.
manner(Call, Path, shows)      :- reads(Call, Path) ; searches(Call, Path, _, _).
manner(Call, Path, takes)      :- uses(Call, Path) ; copies(Call, Path, _) ; sends(Call, Path, _).
manner(Call, Path, changes)    :- creates(Call, Path) ; appends(Call, Path) ; edits(Call, Path).
manner(Call, Path, overwrites) :- overwrites(Call, Path) ; formats(Call, Path).
manner(Call, Path, removes)    :- deletes(Call, Path).
manner(Call, Path, moves)      :- moves(Call, Path, _).
manner(Call, Path, permits)    :- sets_access(Call, Path) ; sets_tree_access(Call, Path).
manner(Call, Path, Manner)     :- discards(Call, State, Path), atom_concat('discards ', State, Manner).
manner(Call, Path, Manner) :-                   % cat .env > public.txt
    accesses(Call, Path),
    verdict:any_withheld([Path], @(true)),
    ( writes(Call, Outlet) ; sends(Call, _, Outlet) ),
    atom_concat('may reach ', Outlet, Manner).

% What a call acts on, other than a path.
object(Call, Target) :-
    (   erases(Call, _, Target) ; publishes(Call, Target) ; administers(Call, _, Target) ; shuts_down(Call, Target)
    ;   kills(Call, Target) ; shows_secret(Call, Target) ; sends_environment(Call, Target)
    ;   reconfigures_hermes(Call, Target), atom(Target)
    ).
object(Call, Command) :-
    in_force(Policy),
    operator_rule(Policy, Call, ask, requires_approval(Command)),
    \+ is_path(Command).

%!  withheld_among(+Paths, -Withheld) is det.

withheld_among(Paths, Withheld) :-
    findall(Path, ( member(Path, Paths), verdict:any_withheld([Path], @(true)) ), Withheld).

%!  is_built_in(+Tool, -Answer) is det.

is_built_in(Tool, Answer) :-
    ( ( tools:acting_tool(Tool) ; tools:quiet_tool(Tool) ) -> Answer = @(true) ; Answer = @(false) ).
