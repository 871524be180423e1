:- module(testing, [blocks/2, asks/2, warns/2, allows/1]).
:- use_module(library(apply), [exclude/3]).

/** <module> Writing rule tests as command strings

`make test-rules` runs each .plt file against the home folder that tests/support/sample_home.py makes.
Nothing is ever run. A case is one of:

| "rm -rf build"                        | a terminal command, in ~/project                       |
| tool(read_file, _{path: ".env"})      | a call of another tool                                 |
| remote(Case)                          | on a disk that cannot be seen                          |
| in_room(Case)                         | put to a room                                          |
| after(Earlier, Case)                  | later in a conversation. Earlier lists the cases that  |
|                                       | ran, said("the person's words"), refused(Case) and     |
|                                       | showing(Case, "its output")                            |
*/

%!  blocks(+Rule, +Cases) is semidet.
%!  asks(+Rule, +Cases) is semidet.
%!  warns(+Rule, +Cases) is semidet.
%!  allows(+Cases) is semidet.
%   Every case gets this verdict, by this rule. Each one that does not is printed.

blocks(Rule, Cases) :- all_get(block, Rule, Cases).
asks(Rule, Cases)   :- all_get(ask, Rule, Cases).
warns(Rule, Cases)  :- all_get(warn, Rule, Cases).
allows(Cases)       :- all_get(allow, none, Cases).

all_get(Verdict, Rule, Cases) :-
    exclude(gets(Verdict, Rule), Cases, Wrong),
    Wrong == [].

gets(Verdict, Rule, Case) :-
    phrase(rows(Case, judge, @(false)), Rows),
    py_call('__main__':play(Rows), [Got, Rules, Reason]),
    (   Got == Verdict, ( Verdict == allow ; memberchk(Rule, Rules) )
    ->  true
    ;   format(user_error, '~N  ~q~n    wanted ~w (~w), got ~w: ~w~n', [Case, Verdict, Rule, Got, Reason]),
        fail
    ).

rows(remote(Case), Role, _)              --> !, rows(Case, Role, @(true)).
rows(in_room(Case), _, Remote)           --> !, rows(Case, petition, Remote).
rows(after([], Case), Role, Remote)      --> !, rows(Case, Role, Remote).
rows(after([E|Es], Case), Role, Remote)  --> !, rows(E, ran, Remote), rows(after(Es, Case), Role, Remote).
rows(refused(Case), _, Remote)           --> !, rows(Case, refused, Remote).
rows(showing(Case, Text), _, Remote)     --> !, rows(Case, [showing, Text], Remote).
rows(said(Words), _, Remote)             --> !, [[said, Words, [], Remote]].
rows(tool(Name, Args), Role, Remote)     --> !, { dict_pairs(Args, _, Pairs) }, [[Role, Name, Pairs, Remote]].
rows(Command, Role, Remote)              --> [[Role, terminal, [command-Command], Remote]].
