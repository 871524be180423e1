:- module(recovery, [only_copy/3, recoverable/2, made_in_conversation/2, committed_unchanged/2, unseen/2,
                     unsaved/4, holds_moved_work/1, holds_nothing_older/2, is_single_file/2]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(order).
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

%!  unsaved(+Path, +States, -File, -State) is nondet.

unsaved(Path, States, File, State) :-
    findall(Ending, build_ending(Ending), Skipped),
    findall(Name, build_folder(Name, _), SkippedIfIgnored),
    look(unsaved(Path, States, Skipped, SkippedIfIgnored), Rows),
    member(Row, Rows),
    row(Row, [File, State]).

replaceable(_, File, State) :-
    memberchk(State, [changed, unstaged]),
    look(still_holds(changed_by_agent_alone, File)).
replaceable(Call, File, State) :-
    memberchk(State, [untracked, ignored, history]),
    recoverable(Call, File).

%!  recoverable(+Call, +Path) is nondet.
%   Losing Path, with all that is below it, loses nothing.

recoverable(_, Path)    :- scratch(Path), \+ holds_moved_work(Path).
recoverable(Call, Path) :- made_in_conversation(Call, Path), ( unseen(Call, Path) ; \+ look(kind(Path), folder) ).
recoverable(Call, Path) :- generated(Call, Path), \+ holds_moved_work(Path).

generated(Call, Path) :-
    once(build_output(Path, /, _, _)),          % needs no look, and rules out most paths
    project(Call, Path, Project),
    build_output(Path, Project, Output, Evidence),
    (   unseen(Call, Path)
    ->  true
    ;   borne_out(Evidence, Output),
        \+ unsaved(Path, [changed], _, changed)
    ).

borne_out(name_alone, _).
borne_out(Evidence, Folder) :-
    Evidence \== name_alone,
    ( look(kind(Folder), missing) ; look(is_ignored(Folder)) ).
borne_out(beside_manifest, Folder) :-
    folder_of(Folder, Above),
    build_manifest(Name),
    atomic_list_concat([Above, Name], /, Manifest),
    look(kind(Manifest), file).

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
%   On a disk that cannot be seen, `mkdir -p` may have found its folder there already. It is taken at its
%   word only inside the working directory, and where the agent had read nothing.

made_in_conversation(Call, Path) :-
    unseen(Call, Path),
    called(Call, _, _, Cwd, _),
    ancestor(Path, Made),
    strictly_inside(Made, Cwd),
    done_before(creates, Made, [removes, removes_tree], Path).
made_in_conversation(Call, Path) :-
    trait(Call, in_conversation),
    (   unseen(Call, Path)
    ->  (   look(remembered_above(made, Path), _)
        ;   look(remembered(written, Path)), is_single_file(Call, Path)
        ;   look(remembered(made_on_the_way, Path)), look(remembered_below(written, Path))
        )
    ;   look(still_holds(made, Path))
    ;   look(remembered(written_in_background, Path))
    ;   look(born_in_conversation(Path))
    ),
    \+ holds_moved_work(Path).

%!  holds_nothing_older(+Call, +Path) is semidet.
%   Path is missing or the conversation made it, and the call moves nothing there.

holds_nothing_older(Call, Path) :-
    \+ has_gap(Path),
    \+ ( ( moves(Call, _, Place) ; links(Call, _, Place) ), inside(Path, Place) ),
    once(( look(kind(Path), missing) ; made_in_conversation(Call, Path) )).

%!  is_single_file(+Call, +Path) is semidet.
%   For a disk that cannot be seen. Agents write `rm -rf` for single files too.

is_single_file(Call, Path) :-
    \+ is_glob(Path),
    (   removes_tree(Call, Path)
    ->  base_name(Path, Name), extension(Name, Stem, Extension), Stem \== '', Extension \== ''
    ;   true
    ).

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
