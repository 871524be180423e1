:- module(triggers, [triggered/4, index_rules/0]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(effects).
:- use_module(memory).
:- use_module(policy).

/** <module> The built-in rules, indexed by the kinds of effect that can set them off

Most calls only read a file, and most rules are about something else. A rule cannot fire unless its first
condition holds, so a decision tries only the rules whose first condition rests on an effect that the
call has, and every built-in rule must start with such a condition. Proofs use the clauses as written, and the tests check that both agree.
*/

:- dynamic trigger/3, rule/4.

%!  triggered(+Kinds, +Call, -Verdict, -Reason) is nondet.
%   A rule fires, or with the Verdict `note` a note is due, given that the call has effects of these kinds only.

triggered(Kinds, Call, Verdict, Reason) :-
    member(Kind, Kinds),
    trigger(Kind, Number, Earlier),
    \+ ( member(Other, Kinds), Other \== Kind, memberchk(Other, Earlier) ),     % else it has had its turn
    rule(Number, Call, Verdict, Reason).

%!  index_rules is det.

index_rules :-
    retractall(trigger(_, _, _)),
    retractall(rule(_, _, _, _)),
    forall(( copied_rule(Number, Body),
             setof(Kind, rests_on(Body, Kind), Kinds),
             append(Earlier, [Kind|_], Kinds)
           ),
           assertz(trigger(Kind, Number, Earlier))).

copied_rule(Number, Module:Body) :-
    member(Module:Verdict, [policy:block, policy:ask, policy:warn, memory:note]),
    Head =.. [Verdict, Call, Reason],
    clause(Module:Head, Body),
    flag(agel_rules, Number, Number + 1),
    assertz((rule(Number, Call, Verdict, Reason) :- Module:Body)).

rests_on(Module:(First, _), Kind) :- !, rests_on(Module:First, Kind).
rests_on(Module:(Either ; Or), Kind) :- !, ( rests_on(Module:Either, Kind) ; rests_on(Module:Or, Kind) ).
rests_on(Module:Goal, Kind) :-
    predicate_property(Module:Goal, implementation_module(Home)),
    (   effect_fact(Effect, _, Goal)
    ->  functor(Effect, Kind, _)
    ;   memberchk(Home, [policy, memory, effects]), Goal \= runs(_, _)
    ->  clause(Home:Goal, Body),
        rests_on(Home:Body, Kind)
    ;   domain_error(condition_on_an_effect, Goal)
    ).

:- initialization(index_rules).
