/** <module> Test: run bodies on examples

A body arrives as data, a list of `[Relation, Variable...]` in numbers, and is run as a conjunction. A task
is thread-local, so threads learn side by side, and forget/1 leaves nothing of it.
*/

:- module(ilp_tester, []).

:- set_prolog_flag(optimise, true).

:- thread_local
    example/2,                  % Number, Arguments
    relation/3,                 % Number, Arguments, Goal
    fact/4.                     % Relation, First, Second, Others: two arguments stand alone to be indexed

%!  learn_from(+Arities, +Facts, +Examples, -Done) is det.
%
%   Set a task whose background is ground facts, each `[Relation|Arguments]`.

learn_from(Arities, Facts, Examples, true) :-
    forall(numbered(Arities, 0, Relation, Arity),
           ( length(Arguments, Arity),
             stored(Arguments, Relation, Goal),
             assertz(relation(Relation, Arguments, Goal)) )),
    store(Facts),
    set_examples(Examples).

store([]).
store([[Relation|Arguments]|Facts]) :-
    stored(Arguments, Relation, Fact),
    assertz(Fact),
    store(Facts).

stored([A, B|Others], Relation, fact(Relation, A, B, Others)) :- !.
stored([A], Relation, fact(Relation, A, [], [])) :- !.
stored([], Relation, fact(Relation, [], [], [])).

set_examples(Examples) :-
    forall(numbered(Examples, 0, Number, Arguments), assertz(example(Number, Arguments))).

numbered([Item|_], Number, Number, Item).
numbered([_|Items], Here, Number, Item) :-
    Next is Here + 1,
    numbered(Items, Next, Number, Item).

%!  alike(+Positions, -Groups) is det.
%
%   Groups are lists of the examples whose arguments are the same at Positions.

alike(Positions, Groups) :-
    findall(Group, bagof(Number, projected(Positions, Number, _Projection), Group), Groups).

projected(Positions, Number, Projection) :-
    example(Number, Arguments),
    Table =.. [arguments|Arguments],
    variables(Positions, Table, Projection).

forget(true) :-
    retractall(example(_, _)),
    retractall(relation(_, _, _)),
    retractall(fact(_, _, _, _)).

%!  answer(+Question, +Arity, +Width, +Body, +Examples, +Limit, -Answer) is det.
%
%   Body has variables below Width, of which the first Arity are the head's. Answer is `[ok, Value]`,
%   `[endless, _]` after Limit inferences or a full stack, or `[error, Message]`.

answer(Question, Arity, Width, Body, Examples, Limit, Answer) :-
    length(Variables, Width),
    length(Head, Arity),
    prefix(Head, Variables),
    Table =.. [variables|Variables],
    conjunction(Body, Table, Goal),
    Each = (element(Examples, Example), example(Example, Head)),
    catch(call_with_inference_limit(ask(Question, Table, Example, Each, Goal, Value), Limit, End),
          Error, true),
    (   nonvar(Error)
    ->  trouble(Error, Answer)
    ;   End == inference_limit_exceeded
    ->  Answer = [endless, '']
    ;   Answer = [ok, Value]
    ).

%   Which examples does the body cover?
ask(covered, _, Example, Each, Goal, Covered) :-
    findall(Example, (Each, (Goal -> true)), Covered).
%   Does this literal hold however the body is proved?
ask([implies, Literal], Table, _, Each, Goal, Always) :-
    conjunction([Literal], Table, Implied),
    always((Each, Goal), Implied, Always).
%   Are these variables the same however the body is proved?
ask([equates, V, U], Table, _, Each, Goal, Always) :-
    variables([V, U], Table, [X, Y]),
    always((Each, Goal), X == Y, Always).

always(Goal, Consequence, Always) :-
    (   call((Goal, \+ Consequence))
    ->  Always = @(false)
    ;   Always = @(true)
    ).

trouble(error(resource_error(_), _), [endless, '']) :- !.
trouble(time_limit_exceeded, [endless, '']) :- !.
trouble(Error, [error, Message]) :-
    (   Error = error(Formal, _)
    ->  true
    ;   Formal = Error
    ),
    format(string(Message), '~W', [Formal, [quoted(true), max_depth(6)]]).

conjunction([], _, true).
conjunction([[Relation|Numbers]|Literals], Table, (Goal, Goals)) :-
    variables(Numbers, Table, Arguments),
    relation(Relation, Arguments, Goal),
    !,
    conjunction(Literals, Table, Goals).

variables([], _, []).
variables([Number|Numbers], Table, [Variable|Variables]) :-
    Position is Number + 1,
    arg(Position, Table, Variable),
    variables(Numbers, Table, Variables).

% These two spare a cold start the loading of library(lists).

element([Item|_], Item).
element([_|Items], Item) :- element(Items, Item).

prefix([], _).
prefix([Item|Items], [Item|Others]) :- prefix(Items, Others).
