% The agent cannot loosen its own guard, and changes Hermes's set-up only with a person's yes.

block(Call, tampers(Path)) :-
    writes(Call, Path),
    guard_file(Path).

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

block(Call, tampers('HERMES_HOME')) :-          % another home has other plugins, or none
    exports(Call, 'HERMES_HOME', Home),
    \+ landmark(hermes, Home),
    runs(Call, [hermes|_]).

ask(Call, hermes_setup(Path)) :-
    writes(Call, Path),
    place(Path, hermes_setup).

ask(Call, hermes_setup(Command)) :-
    reconfigures_hermes(Call, Command).

says(tampers(Target),      ['interferes with the guard, which only its operator may change: ', Target]).
says(hermes_setup(Target), ['changes Hermes\'s own set-up: ', Target]).

unguarded_start('HERMES_SAFE_MODE').
unguarded_start('HERMES_IGNORE_USER_CONFIG').
