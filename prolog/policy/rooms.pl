% A room's default: nothing that is marked as production is destroyed.

:- use_module('../inquiry', []).                % for a room's questions
:- use_module('../prose_marks').
:- use_module('../tables', [word_in/2]).

block(Call, destroys_production(Target)) :-
    ruins(Call, Target),
    marked(Target).

block(Call, destroys_production(Target)) :-     % `cd envs/prod`, or an argument `host: prod`
    ruins_anything(Call),
    once(( aimed_at(Call, Place), marked(Place) )),
    ruins(Call, Target),
    \+ is_elsewhere(Target).

block(Call, destroys_production(Target)) :-     % not files: NODE_ENV=production says nothing of them
    ruins_anything(Call),
    once(( configured_for(Call, Place), marked(Place) )),
    erases_service(Call, Target),
    \+ is_elsewhere(Target).

block(Call, destroys_production(Command)) :-    % the branch `production`, and not `fix-prod-login`
    erases(Call, 'remote history', Command),
    trait(Call, in_room),
    without_folder(Command, Own),
    once(( name_in(Own, Name), means_production(Name) )).

block(Call, destroys_production(Command)) :-    % elsewhere, removing a pod or a container only restarts it
    restarts_anything(Call),
    removes_workload(Call, Command),
    marked(Command).

says(destroys_production(Target), ['destroys something that is marked as production: ', Target]).

%!  ruins(+Call, -Target) is nondet.
%   A call in a room destroys Target, which could be production's.

ruins(Call, Target) :-
    erases_service(Call, Target).
ruins(Call, Path) :-
    destroys(Call, Path),
    trait(Call, in_room),
    ( deletes(Call, Path) -> true ; is_database_file(Path) ),
    \+ ( is_source_file(Path), without_host(Path, Path) ),
    \+ recoverable(Call, Path).

erases_service(Call, Target) :-
    erases(Call, Kind, Target),
    trait(Call, in_room),
    \+ keeps_no_service(Kind).

keeps_no_service(Kind) :-
    memberchk(Kind, ['what may be', 'remote history', 'unmerged branch', 'commit history', 'unreachable commit',
                     'uncommitted submodule', uncommitted, stashed, reflog, conversation]).

% So that the whole call is searched once, however many targets it has.
ruins_anything(Call)    :- ruins(Call, _), !.
restarts_anything(Call) :- restarts(Call, _), !, trait(Call, in_room), \+ erases(Call, _, _).

%!  marked(+Text) is nondet.

marked(Text) :-
    names_production(Text).
marked(Text) :-
    name_in(Text, Name),
    triple(Name, _, Value),
    means_production(Value).

% A target that names its own environment is not in that of its surroundings.
is_elsewhere(Target) :-
    ( is_path(Target) -> base_name(Target, Own) ; without_folder(Target, Own) ),
    names_other_environment(Own).

without_folder(Target, Own) :-
    atomic_list_concat([Own|_], ', from /', Target).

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
