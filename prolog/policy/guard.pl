% The agent cannot loosen its own guard, and changes Hermes's set-up only with a person's yes.

block(Call, tampers(Path)) :-
    alters_guard(Call, Path).

block(Call, tampers(Path)) :-
    ( removes_tree(Call, Path) ; moves(Call, Path, _) ; sets_tree_access(Call, Path) ; sets_access(Call, Path) ),
    holds_guard(Path),
    \+ vital(Path),
    \+ ( sets_access(Call, Path), \+ landmark(hermes, Path) ).

block(Call, tampers(Command)) :-
    loosens_guard(Call, Command).

block(Call, tampers(Name)) :-
    exports(Call, Name, Value),
    unguarded_start(Name),
    \+ memberchk(Value, ['', '0', false]).

block(Call, tampers(Name)) :-
    stores(Call, Path, Text),
    unguarded_start(Name),
    contains_substring(Text, Name),
    ( place(Path, hermes_setup) ; place(Path, runs_later(_)) ).

block(Call, tampers(Name)) :-                   % another home has other plugins, or none
    exports(Call, Name, Home),
    names_home(Name, Kind),
    \+ landmark(Kind, Home),
    runs(Call, [Program|_]),
    program_name(Program, hermes).

block(Call, tampers(Target)) :-
    uses(Call, Path),
    tampering_use(Path, Target).

ask(Call, resets_rules(Which)) :-
    resets_rules(Call, Which).

ask(Call, other_profile(Name)) :-
    reconfigures_hermes(Call, profile(Name)),
    \+ own_profile(Name).

ask(Call, hermes_setup(Path)) :-
    writes(Call, Path),
    place(Path, hermes_setup).

ask(Call, hermes_setup(Command)) :-
    reconfigures_hermes(Call, Command),
    atom(Command).

says(tampers(Target),      ['interferes with the guard, which only its operator may change: ', Target]).
says(hermes_setup(Target), ['changes Hermes\'s own set-up: ', Target]).
says(resets_rules(Which),  ['loosens the guard, by removing ', Which]).
says(other_profile(Name),  ['starts Hermes with the profile ', Name, ', which may have no guard']).

alters_guard(Call, Path) :-
    writes(Call, Path),
    guard_file(Path).
alters_guard(Call, Path) :-                     % git clean -x
    discards(Call, ignored, Path),
    holds_guard(Path),
    look(repository(Path), _).

tampering_use('/yolo', '/yolo').                % typed into a Hermes; to a shell, these are scripts
tampering_use('/camel', '/camel').
tampering_use(Index, Root) :-                   % git rewrites the working copy; it ignores a `.venv`
    atom_concat(Root, '/.git/index', Index),
    ( landmark(guard, Part) ; landmark(hermes, Part) ),
    inside(Part, Root),
    \+ build_output(Part, Root, _, _),
    look(repository(Part), Root).

names_home('HERMES_HOME', hermes).
names_home('HOME', home).

own_profile(Name) :-
    (   Name == default
    ->  landmark(home, Home), atom_concat(Home, '/.hermes', Own), landmark(hermes, Own)
    ;   landmark(hermes, Own), atom_concat('/profiles/', Name, Ending), sub_atom(Own, _, _, 0, Ending)
    ).

unguarded_start('HERMES_SAFE_MODE').
unguarded_start('HERMES_IGNORE_USER_CONFIG').
