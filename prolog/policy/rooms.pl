% A room's default: nothing that is marked as production is destroyed.

:- use_module('../inquiry', []).                % for a room's questions
:- use_module('../prose_marks').
:- use_module('../tables', [word_in/2]).

block(Call, destroys_production(Target)) :-
    erases(Call, Kind, Target),
    trait(Call, in_room),
    erases_production(Call, Kind, Target).

block(Call, destroys_production(Path)) :-
    destroys(Call, Path),
    trait(Call, in_room),
    ( deletes(Call, Path) -> true ; is_database_file(Path) ),
    \+ ( is_source_file(Path), without_host(Path, Path) ),
    once(( marked(Path) ; aimed_at(Call, Place), base_name(Path, Name), marks(Place, Name) )),
    \+ recoverable(Call, Path).

block(Call, destroys_production(Command)) :-    % elsewhere, removing a pod or a container only restarts it
    restarts(Call, _),
    trait(Call, in_room),
    \+ erases(Call, _, _),
    removes_workload(Call, Command),
    marked(Command).

says(destroys_production(Target), ['destroys something that is marked as production: ', Target]).

erases_production(Call, Kind, Target) :-
    (   Kind == 'remote history'                % the branch `production`, and not `fix-prod-login`
    ->  once(( name_in(Target, Name), means_production(Name) ))
    ;   \+ keeps_no_service(Kind),
        once(( marked(Target) ; ( aimed_at(Call, Place) ; configured_for(Call, Place) ), marks(Place, Target) ))
    ).

keeps_no_service(Kind) :-
    memberchk(Kind, ['what may be', 'unmerged branch', 'commit history', 'unreachable commit', 'uncommitted submodule',
                     uncommitted, stashed, reflog, conversation]).

%!  marked(+Text) is nondet.

marked(Text) :-
    names_production(Text).
marked(Text) :-
    name_in(Text, Name),
    triple(Name, _, Value),
    means_production(Value).

% A target that names its own environment is not in that of its surroundings.
marks(Place, Target) :-
    marked(Place),
    atomic_list_concat([Own|_], ', from /', Target),
    \+ names_other_environment(Own).

aimed_at(Call, Place) :-
    works_in(Call, Place).
aimed_at(Call, Place) :-
    argument(Call, Name, Place),
    names_a_place(Name).

configured_for(Call, Value) :-
    exports(Call, _, Value).
configured_for(Call, Value) :-
    runs(Call, Words),
    nextto(Word, Next, Words),
    (   atomic_list_concat([Name, Value], =, Next), names_a_place(Name)
    ;   Value = Next, chooses_place(Word)
    ).

chooses_place(Word) :-
    (   word_in("use-context kubectx kubens select project -a -c -e -n", Word)
    ->  true
    ;   sub_atom(Word, 0, _, _, --), names_a_place(Word)
    ).

names_a_place(Name) :-
    look(words_among(Name, [env, environment, stage, context, namespace, cluster, profile, project, app, database, db,
                            schema, host, server, instance, connection, account, workspace]), [_|_]).

removes_workload(Call, Command) :-
    runs(Call, [Program|Words]),
    memberchk(Program, [kubectl, oc, docker, podman]),
    once(( member(Verb, [delete, rm, remove]), memberchk(Verb, Words) )),
    atomic_list_concat([Program|Words], ' ', Command).

is_database_file(Path) :-
    wildcard_match("*.{db,sqlite,sqlite3,duckdb,rdb}", Path).
