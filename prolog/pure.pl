:- module(pure, [pure_body/4, pure_predicate/1]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), []).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(effects, except([effect_fact/3])).
:- use_module(factors).
:- use_module(govern_projects, [in_workflow_state/3]).
:- use_module(graph).
:- use_module(look, [has_gap/1]).
:- use_module(paths).
:- use_module(places).
:- use_module(recovery).
:- use_module(secrets, [secret/1]).

/** <module> What a rule or a goal may call when it comes from a model, an import or a project

Nothing here runs a program, changes the database, builds text larger than it was given, or has endless
answers. With recursion ruled out as well, every such goal ends. Their modules inherit from this one.
*/

%!  pure_predicate(?Indicator) is nondet.

pure_predicate(Indicator) :-
    lists:member(Indicator,
           [ true/0, fail/0, false/0, (=)/2, (\=)/2, (==)/2, (\==)/2, atom/1, number/1, var/1, nonvar/1,
             atom_length/2, atom_number/2, downcase_atom/2, upcase_atom/2, sub_atom/5,
             member/2, memberchk/2, append/3, last/2, nextto/3,
             matches_pattern/2, contains_substring/2, words/2, inside/2, strictly_inside/2, is_path/1, has_gap/1,
             base_name/2, folder_of/2, extension/3, secret/1, scratch/1, place/2,
             in_workflow_state/3,
             recoverable/2, made_in_conversation/2, committed_unchanged/2, triple/3, reaches/3
           ]).
pure_predicate(Indicator) :-
    lists:member(Module, [effects, factors]),
    module_property(Module, exports(Indicators)),
    lists:member(Indicator, Indicators),
    \+ memberchk(Indicator, [effect_fact/3, subject/4, factor/5, subject_text/2]).

:- dynamic is_pure/2.
:- initialization(forall(pure_predicate(Name/Arity), assertz(is_pure(Name, Arity)))).

% The library's versions would go on making longer lists for ever.
member(Item, List)        :- must_be(list, List), lists:member(Item, List).
last(List, Item)          :- must_be(list, List), lists:last(List, Item).
nextto(One, Next, List)   :- must_be(list, List), lists:nextto(One, Next, List).
append(Front, Back, List) :- must_be(list, List), lists:append(Front, Back, List).

%!  pure_body(+Body, :Own, -Checked, -Called) is det.
%   Own holds for the predicates that come with Body, and Called lists those that it calls. Checked is the
%   body to run. Throws `refused(Format, Arguments)` if Body calls anything else.

:- meta_predicate pure_body(+, 1, -, -).

pure_body(Body, Own, Checked, Called) :-
    phrase(checked(Body, Own, Checked), Called),
    (   sub_term(Text, Body), atom(Text), is_costly_pattern(Text)
    ->  throw(refused('a pattern with ?, [ or { may have two stars and two sets of braces, and ~q has more', [Text]))
    ;   true
    ).

% Matching one of these backtracks, and cannot be interrupted.
is_costly_pattern(Text) :-
    split_string(Text, "?[{\\", "", [_, _|_]),
    ( split_string(Text, "*", "", [_, _, _, _|_]) ; split_string(Text, "{", "", [_, _, _, _|_]) ).

checked(Goal, _, _) -->
    { \+ callable(Goal) },
    !,
    { throw(refused('a variable or a number cannot be a goal', [])) }.
checked((A, B), Own, (C, D))     --> !, checked(A, Own, C), checked(B, Own, D).
checked((A ; B), Own, (C ; D))   --> !, checked(A, Own, C), checked(B, Own, D).
checked((A -> B), Own, (C -> D)) --> !, checked(A, Own, C), checked(B, Own, D).
checked(\+ A, Own, \+ B)         --> !, checked(A, Own, B).
checked(not(A), Own, \+ B)       --> !, checked(A, Own, B).
checked(once(A), Own, once(B))   --> !, checked(A, Own, B).
checked(Test, _, (number(A), number(B), Test)) -->          % an expression could take any time to work out
    { Test =.. [Name, A, B], memberchk(Name, [<, >, =<, >=, =:=, =\=]) },
    !,
    { ( compound(A) ; compound(B) ) -> throw(refused('only plain numbers can be compared', [])) ; true }.
checked(Goal, Own, Goal) -->
    { functor(Goal, Name, Arity) },
    (   { is_pure(Name, Arity) }
    ->  []
    ;   { call(Own, Name/Arity) }
    ->  [Name/Arity]
    ;   { throw(refused('~q/~d is not one of the pure predicates that may be called here', [Name, Arity])) }
    ).
