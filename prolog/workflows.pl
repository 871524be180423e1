:- module(workflows, [guard_fault/3, guard_holds/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(guest_loading, []).
:- use_module(guest_rules, [within_limits/2]).
:- use_module(pure, [pure_body/4]).
:- use_module(rule_files, []).

/** <module> The guards on a workflow's transitions

    when: measured(disk, Percent), Percent > 90

A guard is a pure goal. Besides what pure.pl lists, it may call what its kind of workflow declares below.
*/

%!  guard_fact(?Kind, ?Indicator) is nondet.
%   Answered from the ground facts that come with the event.
%!  guard_helper(?Kind, ?Module, ?Indicator) is nondet.
%   Answered by a predicate of Module, which must be pure as well.

:- multifile guard_fact/2, guard_helper/3.

guard_fact(job, measured/2).                    % a name, and its latest value: a number or text
guard_fact(job, exit_code/1).                   % of the latest command
guard_fact(job, output/1).

%!  guard_fault(+Kind, +Text, -Message) is det.
%   Message is '' for a sound guard.

guard_fault(Kind, Text, Message) :-
    catch(( guard(Kind, Text, _), Message = '' ), Error, rule_files:message(Error, Message)).

%!  guard_holds(+Kind, +Text, +Rows, -Answer) is det.
%   Each row is a fact, as `[Name|Arguments]`. Answer is `true`, `false`, or what went wrong in words.

guard_holds(Kind, Text, Rows, Answer) :-
    guard(Kind, Text, Guard),
    findall(Fact, ( member(Row, Rows), Fact =.. Row ), Facts),
    (   within_limits(holds(Guard, Kind, Facts), Fault)
    ->  ( var(Fault) -> Answer = true ; Answer = Fault )
    ;   Answer = false
    ).

guard(Kind, Text, Guard) :-
    (   sub_atom(Text, Before, 1, 0, '.') -> sub_atom(Text, 0, Before, _, Bare) ; Bare = Text ),
    guest_loading:read_one(Bare, Term, [singletons(Singletons)]),
    rule_files:as_stored((goal :- Term), (_ :- Body)),
    pure_body(Body, is_own(Kind), Guard, _),
    (   member(Name=Variable, Singletons), is_compared(Variable, Term)
    ->  throw(refused('the variable ~w appears only once; is it misspelt?', [Name]))
    ;   true
    ).

is_own(Kind, Indicator) :- guard_fact(Kind, Indicator) ; guard_helper(Kind, _, Indicator).

is_compared(Variable, Term) :-
    sub_term(Test, Term),
    compound(Test),
    compound_name_arguments(Test, Name, [A, B]),
    memberchk(Name, [<, >, =<, >=, =:=, =\=, ==, \==]),
    ( A == Variable ; B == Variable ).

holds((A, B), Kind, Facts)      :- !, holds(A, Kind, Facts), holds(B, Kind, Facts).
holds((A -> B ; C), Kind, Facts) :- !, ( holds(A, Kind, Facts) -> holds(B, Kind, Facts) ; holds(C, Kind, Facts) ).
holds((A ; B), Kind, Facts)     :- !, ( holds(A, Kind, Facts) ; holds(B, Kind, Facts) ).
holds((A -> B), Kind, Facts)    :- !, ( holds(A, Kind, Facts) -> holds(B, Kind, Facts) ).
holds(\+ A, Kind, Facts)        :- !, \+ holds(A, Kind, Facts).
holds(once(A), Kind, Facts)     :- !, once(holds(A, Kind, Facts)).
holds(Goal, Kind, Facts) :-
    functor(Goal, Name, Arity),
    (   guard_fact(Kind, Name/Arity)           -> member(Goal, Facts)
    ;   guard_helper(Kind, Module, Name/Arity) -> call(Module:Goal)
    ;   call(pure:Goal)
    ).
