:- module(proof, [explain/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(effects).
:- use_module(operator_rules).
:- use_module(verdict).

/** <module> Proof trees, from a meta-interpreter over the very clauses that decide

A step is `step(Kind, Goal, Source, Because)`. Kind is `rule` or `fact` for a clause, `seen` for what is
known of the call and the disk, `test` for plumbing, `not` for a negation that holds, and `failed`.
*/

most_proofs(5).
most_items(12).

%!  explain(+Question, -Answer) is det.
%   Answer is the effects of the call, a proof of each finding, and the nearest miss if there is none.

explain(Question, Answer) :-
    (   catch(bounded(explanation(Question, Found)), error(_, _), fail)
    ->  Answer = Found
    ;   Answer = [[], [], []]                   % the verdict's own reason names the fault
    ).

explanation(Question, [Effects, Proofs, Nearest]) :-
    perceive(Question, _),
    findall(Data, ( fact_of(Effect, Fact), effects:Fact, data(Effect, Data) ), AllEffects),
    first(50, AllEffects, Effects),
    findall(Verdict-Reason, finding(call, Verdict, Reason), Found),
    findall(Pair, verdict:strictest_first(Found, Pair), Findings),
    most_proofs(Most),
    first(Most, Findings, Shown),
    findall(Data, ( member(Verdict-Reason, Shown), proof_of(Verdict, Reason, Step), step_data(Step, Data) ), Proofs),
    (   Found == [], nearest_miss(Miss)
    ->  step_data(Miss, MissData), Nearest = [MissData]
    ;   Nearest = []
    ).

fact_of(runs(Words), runs(call, Words)).
fact_of(Effect, Fact) :- effect_fact(Effect, call, Fact).

first(Count, List, Start) :-
    ( length(Start0, Count), append(Start0, _, List) -> Start = Start0 ; Start = List ).

% The reason is left open and compared afterwards, so that the clauses run just as they did in deciding.
proof_of(Verdict, Reason, Step) :-
    prove(verdict:finding(as_written, call, Verdict, Proved), [Whole]),
    Proved =@= Reason,
    !,
    Whole = step(_, _, _, [First|_]),
    ( First = step(_, fires(_, _, _, _), _, Inner) -> append(_, [Rule], Inner), deciding_rule(Rule, Step) ; Step = Whole ).

deciding_rule(step(_, operator_rule(_, _, _, _), _, [Own]), Own) :- Own = step(_, Goal, _, _), functor(Goal, _, 2), !.
deciding_rule(step(Kind, operator_rule(_, Call, Verdict, Reason), Source, Steps), step(Kind, Goal, Source, Steps)) :-
    !,
    Goal =.. [Verdict, Call, Reason].
deciding_rule(Step, Step).

%!  prove(+Goal, -Steps) is nondet.

prove(Module:Goal, Steps) :-
    prolog_current_choice(Choice),
    prove(Goal, Module, Choice, Steps, []).

prove(true, _, _, Steps, Steps) :- !.
prove(!, _, Choice, Steps, Steps) :- !, prolog_cut_to(Choice).
prove(Module:Goal, _, Choice, Steps, Rest) :- !, prove(Goal, Module, Choice, Steps, Rest).
prove((A, B), Module, Choice, Steps, Rest) :-
    !,
    prove(A, Module, Choice, Steps, Middle),
    prove(B, Module, Choice, Middle, Rest).
prove((If -> Then ; Else), Module, Choice, Steps, Rest) :-
    !,
    (   prove(Module:If, Condition)
    ->  append(Condition, Middle, Steps), prove(Then, Module, Choice, Middle, Rest)
    ;   prove(Else, Module, Choice, Steps, Rest)
    ).
prove((If *-> Then ; Else), Module, Choice, Steps, Rest) :-
    !,
    (   prove(Module:If, Condition)
    *-> append(Condition, Middle, Steps), prove(Then, Module, Choice, Middle, Rest)
    ;   prove(Else, Module, Choice, Steps, Rest)
    ).
prove((A ; B), Module, Choice, Steps, Rest) :-
    !,
    ( prove(A, Module, Choice, Steps, Rest) ; prove(B, Module, Choice, Steps, Rest) ).
prove((If -> Then), Module, Choice, Steps, Rest) :- !, prove((If -> Then ; fail), Module, Choice, Steps, Rest).
prove(once(Goal), Module, Choice, Steps, Rest) :- !, prove((Goal -> true), Module, Choice, Steps, Rest).
prove(call(Closure, Argument), Module, Choice, Steps, Rest) :-
    !,
    strip_module(Module:Closure, Inner, Start),
    Start =.. Parts, append(Parts, [Argument], Whole), Goal =.. Whole,
    prove(Goal, Inner, Choice, Steps, Rest).
prove(\+ Goal, Module, _, Steps, Rest) :-
    !,
    \+ Module:Goal,
    ( is_plumbing(Goal, Module) -> Steps = Rest ; Steps = [step(not, Goal, '', [])|Rest] ).
prove(Goal, Module, _, Steps, Rest) :-
    predicate_property(Module:Goal, implementation_module(Home)),
    treatment(Goal, Home, Treatment),
    prove_by(Treatment, Goal, Module, Home, Steps, Rest).

treatment(Goal, effects, derived)  :- fact_of(_, Goal), !.
treatment(Goal, _, seen)           :- observation(Goal), !.
treatment(Goal, Home, hidden)      :- is_plumbing(Goal, Home), !.
treatment(_, Home, test)           :- \+ holds_knowledge(Home), !.
treatment(Goal, _, test)           :- self_evident(Goal), !.
treatment(_, _, clauses).

prove_by(hidden, Goal, Module, _, Steps, Steps) :- Module:Goal.
prove_by(test, Goal, Module, _, [step(test, Goal, '', [])|Rest], Rest) :- Module:Goal.
prove_by(seen, Goal, Module, _, [step(seen, Goal, '', [])|Rest], Rest) :- Module:Goal.
prove_by(derived, Goal, _, _, [step(derived, Goal, '', [])|Rest], Rest) :- effects:Goal.
prove_by(clauses, Goal, _, Home, [step(Kind, Goal, Clause, Because)|Rest], Rest) :-
    prolog_current_choice(Choice),
    clause(Home:Goal, Body, Clause),
    ( Body == true -> Kind = fact ; Kind = rule ),
    prove(Body, Home, Choice, Because, []).

observation(look(_)).
observation(look(_, _)).
observation(argument(_, _, _)).
observation(trait(_, _)).
observation(landmark(_, _)).

holds_knowledge(Module) :-
    memberchk(Module, [acts, effects, file_acts, operator_rules, output, places, policy, programs, recovery, request,
                       scripts, secrets, tools, verdict]).
holds_knowledge(Module) :-
    in_force(Module).

self_evident(parts(_, _)).
self_evident(cue(_, _)).

% Steps that move data about, and would bury the ones that matter. An operator's own tests all show.
is_plumbing(Goal, Module) :-
    \+ in_force(Module),
    strip_module(Goal, _, Plain),
    functor(Plain, Name, _),
    (   memberchk(Name, [member, append, last, row, called, in_force, parse_command, program_name, completed, tuple_act,
                         operands, operand, arguments, stream, file_act, acting_tool, too_deep, has_gap, does_nothing,
                         located, without_host, described])
    ;   predicate_property(system:Plain, defined), \+ memberchk(Name, [',', ;, wildcard_match])
    ),
    !.

%!  nearest_miss(-Step) is semidet.
%   The rule whose conditions held furthest into its body.

nearest_miss(Step) :-
    findall(Score-step(rule, Head, Clause, Steps),
            ( rule_clause(Module, Head, Body, Clause),
              furthest(Body, Module, Steps),
              Steps = [_, _|_],
              length(Steps, Length),
              ( append(_, [step(failed, \+ _, _, _)], Steps) -> Score is Length + 10 ; Score = Length )
            ),
            Misses),
    sort(1, @>=, Misses, [_-Step|_]).

rule_clause(Module, Head, Body, Clause) :-
    ( in_force(Module) ; Module = policy ),
    member(Verdict, [ask, block]),
    Head =.. [Verdict, call, _],
    clause(Module:Head, Body, Clause).

furthest(Body, Module, Steps) :-
    ( Body = (Goal, Rest) -> true ; Goal = Body, Rest = true ),
    (   prove(Module:Goal, Proved)
    ->  append(Proved, Later, Steps),
        (   Rest == true
        ->  Later = [step(failed, \+ except, '', [])]
        ;   furthest(Rest, Module, Later)
        )
    ;   Goal = (\+ Obstacle),
        prove(Module:Obstacle, Because)
    ->  Steps = [step(failed, Goal, '', Because)]
    ;   Steps = [step(failed, Goal, '', [])]
    ).

%!  step_data(+Step, -Data) is det.
%   Only now is each effect traced back to the call, so that failed branches cost nothing.

step_data(step(derived, Fact, _, _), [rule, Data, Source, Children]) :-
    fact_of(Effect, Fact),
    prove(acts:effect(call, Found), [step(_, _, Clause, Because)]),
    Found == Effect,
    !,
    data(Fact, Data),
    source(Clause, Source),
    chain(Because, Steps),
    findall(Child, ( member(Step, Steps), step_data(Step, Child) ), Children).
step_data(step(Kind0, Goal, Clause, Because), [Kind, Data, Source, Children]) :-
    ( Kind0 == derived -> Kind = seen ; Kind = Kind0 ),
    ( Goal = look(Question) -> data(Question, Data) ; shown(Goal, Shown), data(Shown, Data) ),
    source(Clause, Source),
    findall(Child, ( member(Step, Because), step_data(Step, Child) ), Children).

% Each act leads to the next, so the chain reads better as a list than as a staircase. Effects met on the
% way are not traced again.
chain([], []).
chain([step(Kind, Goal, Clause, Because)|Steps], Chain) :-
    (   Goal = leads_to(Act, _, _)
    ->  Chain = [step(Kind, Act, Clause, Own)|Rest],
        ( append(Before, [Next|After], Because), is_link(Next) -> Onward = [Next|After] ; Before = Because, Onward = [] ),
        chain(Before, Own),
        append(Onward, Steps, Later)
    ;   is_link(step(Kind, Goal, Clause, Because))
    ->  Chain = Rest, append(Because, Steps, Later)
    ;   ( Kind == derived -> Shown = seen ; Shown = Kind ),
        Chain = [step(Shown, Goal, Clause, Own)|Rest],
        chain(Because, Own),
        Later = Steps
    ),
    chain(Later, Rest).

is_link(step(_, leads_to(_, _, _), _, _)).
is_link(step(_, deeper(_, _, _, _), _, _)).

shown(look(Question, _), Name) :- Question = acts(Language, Text, _, _, _), !, Name = parsed(Language, Text).
shown(look(unsaved(Path, _, _, _), Files), unsaved(Path) = Files) :- !.
shown(look(cue(Path, _, _), Cue), cue(Path) = Cue) :- !.
shown(look(words_among(Text, _), Words), words(Text) = Words) :- !.
shown(look(Question, Answer), Question = Answer) :- !.
shown(Goal, Goal).

source('', '') :- !.
source(Clause, Source) :-
    (   ( rule_source(_, Clause, File, Line)
        ; clause_property(Clause, file(File)), clause_property(Clause, line_count(Line))
        )
    ->  format(atom(Source), '~w:~d', [File, Line])
    ;   Source = ''
    ).

%!  data(+Term, -Data) is det.
%   A term in the shapes that cross to Python: a compound is a tuple that starts with its name.

data(Term, -('_')) :- var(Term), !.
data(Term, Term) :- ( atom(Term) ; string(Term) ; number(Term) ; Term == [] ), !.
data(_:Term, Data) :- !, data(Term, Data).
data(place(Cwd, _, _), Data) :- !, data(in(Cwd), Data).
data(cmd(Program, _, _, _, _), Data) :- !, data(cmd(Program), Data).
data(List, Data) :-
    is_list(List),
    !,
    most_items(Most),
    first(Most, List, Start),
    findall(Item, ( member(Term, Start), data(Term, Item) ; Start \== List, Item = -('...') ), Data).
data(Term, Data) :-
    compound(Term),
    !,
    compound_name_arguments(Term, Name, Arguments),
    findall(Item, ( member(Argument, Arguments), data(Argument, Item) ), Items),
    ( Name == (-) -> Data = Items ; Data =.. [-, Name|Items] ).
data(_, -('_')).
