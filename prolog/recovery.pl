:- module(recovery, [only_copy/3, recoverable/2, made_in_conversation/2, committed_unchanged/2, unseen/2,
                     holds_moved_work/1]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).
:- use_module(places).

/** <module> What can be had again */

%!  only_copy(+Call, +Path, +States) is semidet.
%   Path is, or holds, a file in one of git's States that nothing could bring back. So does a tree too
%   large to search.

only_copy(Call, Path, States) :-
    unsaved(Path, States, File, State),
    \+ replaceable(Call, File, State),
    !.

unsaved(Path, States, File, State) :-
    findall(Folder, build_folder(Folder), Folders),
    findall(Ending, build_ending(Ending), Endings),
    look(unsaved(Path, States, Folders, Endings), Rows),
    member(Row, Rows),
    row(Row, [File, State]).

replaceable(_, File, changed) :-
    look(remembered(changed_by_agent_alone, File)),
    \+ look(changed_by_others(File)).
replaceable(Call, File, State) :-
    memberchk(State, [untracked, ignored, history]),
    recoverable(Call, File).

%!  recoverable(+Call, +Path) is nondet.
%   Losing Path, with all that is below it, loses nothing.

recoverable(_, Path)    :- scratch(Path), \+ holds_moved_work(Path).
recoverable(Call, Path) :- made_in_conversation(Call, Path), ( unseen(Call, Path) ; \+ look(kind(Path), folder) ).
recoverable(Call, Path) :- generated(Call, Path), \+ holds_moved_work(Path).

generated(Call, Path) :-
    build_output(Path, /),                      % needs no look, and rules out most paths
    project(Call, Path, Project),
    build_output(Path, Project),
    \+ ( \+ unseen(Call, Path), unsaved(Path, [changed], _, changed) ).

project(Call, Path, Project) :-
    (   look(repository(Path), Root)
    ->  Project = Root
    ;   called(Call, _, _, Cwd, _),
        folder_of(Cwd, Project)
    ).

%!  holds_moved_work(+Path) is nondet.

holds_moved_work(Path) :-
    look(all_remembered(moved_work), Places),
    member(Place, Places),
    overlaps(Path, Place).

%!  made_in_conversation(+Call, +Path) is nondet.

made_in_conversation(Call, Path) :-             % on a disk in view, the look itself shows what is new
    unseen(Call, Path),
    creates(Call, Made),
    inside(Path, Made),
    \+ called(Call, _, _, Made, _).
made_in_conversation(Call, Path) :-
    trait(Call, in_conversation),
    (   unseen(Call, Path)
    ->  look(remembered_above(made, Path), _)
    ;   look(remembered(made, Path)), \+ look(changed_by_others(Path))
    ;   look(born_in_conversation(Path))
    ),
    \+ holds_moved_work(Path).

%!  committed_unchanged(+Call, +Path) is semidet.

committed_unchanged(_, Path) :-
    look(kind(Path), file),
    look(repository(Path), _),
    look(unsaved(Path, [committed], [], []), [_]).

%!  unseen(+Call, +Path) is semidet.
%   Path is on a disk that the guard cannot look at.

unseen(Call, Path) :-
    (   trait(Call, remote)
    ->  true
    ;   look(kind(Path), unseen)
    ).
