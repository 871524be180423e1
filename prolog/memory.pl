:- module(memory, [note/2]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).
:- use_module(places).
:- use_module(recovery).
:- use_module(scripts).
:- use_module(secrets).

/** <module> What is worth noting about a call

A note is `-(When, Kind, Value)`. Python files it with the conversation once the call `ran`, or has
`completed` without fault, or was `refused` by a person. Other notes are for Python itself;
handling.pl adds those for `now`.
*/

%!  note(+Call, -Note) is nondet.

:- multifile note/2.
:- use_module(handling).

note(Call, -(classified, Tool, Class)) :- classifies(Call, Tool, Class).

note(Call, -(completed, known, Path))  :- reads_whole(Call, Path).
note(Call, -(completed, known, Path))  :- overwrites(Call, Path), stores(Call, Path, _).
note(Call, -(ran, looked_at, Path))    :- reads(Call, Path), trait(Call, in_conversation).
note(Call, -(ran, downloaded, Path))   :- downloads(Call, _, Path).
note(Call, -(ran, downloaded, Copy)) :-
    ( copies(Call, Path, Copy) ; moves(Call, Path, Copy) ),
    unread_download(Path, _).
note(Call, -(stored, Path, Text))      :- stores(Call, Path, Text), \+ has_gap(Text), overwrites(Call, Path).
note(Call, -(ran, Kind, Path)) :-
    changes(Call, Path, How),
    trait(Call, in_conversation),
    \+ has_gap(Path),
    look(kind(Path), Before),
    history(How, Before, Call, Path, Kind).
note(Call, -(ran, Kind, Path)) :-
    creates(Call, Made),
    trait(Call, remote),
    ancestor(Made, Path),
    may_be_new(Call, Path),
    ( Path == Made -> Kind = made ; Kind = made_on_the_way ).
note(Call, -(ran, Kind, Key)) :-
    ( copies(Call, Original, Copy) ; moves(Call, Original, Copy) ),
    ( Kind = backed_up, Key = Original ; Kind = backup, atomic_list_concat([Original, Copy], '\t', Key) ).
note(Call, -(When, Kind, Name)) :-
    makes(Call, Kind, Name),
    ( Kind == vacancy -> When = ran ; When = completed, \+ makes(Call, vacancy, Name) ).
note(Call, -(ran, rewrites_tree, Path)) :- rewrites_tree(Call, Path).
note(Call, -(ran, moved_work, To)) :-
    ( moves(Call, From, To) ; copies(Call, From, To), deletes(Call, From) ),
    trait(Call, in_conversation),
    \+ recoverable(Call, From),
    \+ committed_unchanged(Call, From).

changes(Call, Path, new)      :- creates(Call, Path).
changes(Call, Path, new)      :- overwrites(Call, Path).
changes(Call, Path, in_place) :- edits(Call, Path).
changes(Call, Path, in_place) :- appends(Call, Path).

history(_, missing, Call, Path, made) :-
    \+ may_be_put_back(Call, Path).
history(new, missing, Call, Path, written_in_background) :-
    stores(Call, Path, _),
    runs_in_background(Call).
history(new, unseen, Call, Path, written) :-
    overwrites(Call, Path).
history(in_place, unseen, _, _, edited).
history(_, file, _, Path, theirs) :-            % this edit is about to hide that someone else made one
    look(changed_by_others(Path)).
history(_, file, Call, Path, changed_by_agent_alone) :-
    \+ may_be_put_back(Call, Path),
    committed_unchanged(Call, Path).
history(_, file, Call, Path, predates) :-       % an edit may give the file a new birth time
    \+ made_in_conversation(Call, Path).

% After `git stash pop && echo x >> notes.md`, the file holds more than the disk now shows.
may_be_put_back(Call, Path) :-
    makes(Call, unstashed_work, _),
    \+ overwrites(Call, Path).

may_be_new(Call, Path) :-
    called(Call, _, _, Cwd, _),
    strictly_inside(Path, Cwd),
    \+ look(remembered_below(looked_at, Path)).

runs_in_background(Call) :- argument(Call, background, true).
runs_in_background(Call) :- argument(Call, command, Text), split_string(Text, "", " \n", [Line]), string_concat(_, "&", Line).
