:- module(proof, [explain/2, solve/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(effects).
:- use_module(graph_proof).
:- use_module(guest_loading).
:- use_module(guest_rules).
:- use_module(operator_rules).
:- use_module(rule_files, [message/2]).
:- use_module(tables).
:- use_module(verdict).

/** <module> Proof trees, from a meta-interpreter over the very clauses that decide

A step is `step(Kind, Goal, Source, Because)`. Kind is `rule` or `fact` for a clause, `seen` for what is
known of the call and the disk, `test` for plumbing, `not` for a negation that holds, and `failed`.
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

most_proofs(3).
most_items(12).
most_solutions(20).

%!  explain(+Question, -Answer) is det.
%   Answer is the effects of the call, a proof for each rule that fires, and the nearest miss if there is none.

explain(Question, Answer) :-
    (   catch(bounded(explanation(Question, Found)), error(_, _), fail)
    ->  Answer = Found
    ;   Answer = [[], [], []]                   % the verdict's own reason names the fault
    ).

explanation(Question, [Effects, Proofs, Nearest]) :-
    perceive(Question, _),
    findall(Data, ( fact_of(Effect, Fact), effects:Fact, data(Effect, Data) ), AllEffects),
    first(50, AllEffects, Effects),
    findall(Verdict-Reason, ( first_finding(Verdict, Reason), Verdict \== note ), Found),
    findall(Pair, strictest_first(Found, Pair), Findings),
    one_for_each_rule(Findings, Distinct),
    most_proofs(Most),
    first(Most, Distinct, Shown),
    findall(Data, ( member(Verdict-Reason, Shown), proof_of(Verdict, Reason, Step), step_data(Step, Data) ), Proofs),
    (   Found == [], nearest_miss(Miss)
    ->  step_data(Miss, MissData), Nearest = [MissData]
    ;   Nearest = []
    ).

% One finding of each built-in clause is enough, however many targets it has.
first_finding(Verdict, Reason) :-
    member(Verdict, [block, ask, warn]),
    Head =.. [Verdict, call, Reason],
    clause(policy:Head, Body),
    once(( policy:Body, \+ excepted(call, Reason) )).
first_finding(Verdict, Reason) :-
    finding(not_built_in, call, Verdict, Reason).

one_for_each_rule([], []).
one_for_each_rule([Verdict-Reason|Findings], [Verdict-Reason|Distinct]) :-
    functor(Reason, Name, Arity),
    findall(Other, ( member(Other, Findings), Other = _-Why, \+ functor(Why, Name, Arity) ), Others),
    one_for_each_rule(Others, Distinct).

fact_of(runs(Words), runs(call, Words)).
fact_of(Effect, Fact) :- effect_fact(Effect, call, Fact).

first(Count, List, Start) :-
    ( length(Start0, Count), append(Start0, _, List) -> Start = Start0 ; Start = List ).

proof_of(Verdict, Reason, Step) :-
    Head =.. [Verdict, call, Reason],
    prove(policy:Head, [Step]),
    !.
proof_of(Verdict, Reason, Step) :-              % left open, as in deciding: the operator's rule may cut
    in_force(Policy),
    prove(operator_rules:operator_rule(Policy, call, Verdict, Proved), [step(_, _, Clause, Because)]),
    Proved =@= Reason,
    !,
    Head =.. [Verdict, call, Reason],
    ( Because = [Step], arg(2, Step, Head) -> true ; Step = step(rule, Head, Clause, Because) ).
proof_of(Verdict, Reason, step(rule, Head, '', Because)) :-
    Reason =.. [Origin, Id, About, _],
    ( guest_rules:imports(Shelf) ; rules_of_project(_, Shelf) ),
    prove(rule_index:candidate(Shelf, call, Stated, Target, Clause), Offered),
    guest_id(Clause, Id),
    (   About == ''                             % the rule went wrong, and its reason says how
    ->  Proved = [step(failed, Stated, Clause, [])]
    ;   prove(rule_index:by_clause(Clause, Stated), Proved), ( Target = About -> true )
    ),
    !,
    append(Offered, Proved, Because),
    Rule =.. [Origin, Id],
    Head =.. [Verdict, call, Rule].
proof_of(Verdict, Reason, step(rule, Head, Clause, Because)) :-
    (   Goal = lesson_rule(call, Verdict, Proved) ; Goal = keeps_failing(call, Proved) ; Goal = gate_rule(call, Verdict, Proved)
    ;   trait(call, on_server), Goal = server_rule(call, Verdict, Proved)
    ;   trait(call, governed), Goal = workflow_rule(call, Verdict, Proved)
    ),
    prove(verdict:Goal, [step(_, _, Clause, Because)]),
    Proved == Reason,
    !,
    Head =.. [Verdict, call, Reason].
proof_of(block, refused(Target), step(rule, block(call, refused(Target)), Clause, Because)) :-
    prove(refusals:repeats_refusal(call, verdict:asks(call), Target), [step(_, _, Clause, Because)]),
    !.

%!  solve(+Text, -Answer) is det.
%   Answer is `[Solutions, Proof]` for a pure goal, or else what is wrong with it. A solution pairs the name of
%   each variable with its value, and the proof is that of the first.

solve(Text, Answer) :-
    catch(( read_goal(Text, Goal, Names), snapshot(solutions(Goal, Names, Answer)) ), Error, message(Error, Answer)).

solutions(Goal, Names, [Solutions, Proof]) :-
    most_solutions(Most),
    findall(Fault-Values, within_limits(( limit(Most, pure:Goal), bindings(Names, Values) ), Fault), Found),
    ( member(Fault-_, Found), nonvar(Fault) -> throw(refused('this goal ~w', [Fault])) ; true ),
    findall(Values, member(_-Values, Found), Solutions),
    findall(Data, ( once(within_limits(( prove(pure:Goal, Steps), steps_data(Steps, All) ), Fault)), var(Fault), member(Data, All) ),
            Proof).

steps_data(Steps, All) :-
    findall(Data, ( member(Step, Steps), step_data(Step, Data) ), All).

bindings(Names, Values) :-
    findall([Name, Data], ( member(Name=Value, Names), data(Value, Data) ), Values).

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
prove(by_clause(Clause, Head), _, _, [step(Kind, Head, Clause, Because)|Rest], Rest) :-
    !,
    clause(Home:Head, Body, Clause),
    ( Body == true -> Kind = fact ; Kind = rule ),
    prove(Home:Body, Because).
prove(once(Goal), Module, Choice, Steps, Rest) :- !, prove((Goal -> true), Module, Choice, Steps, Rest).
prove(call(Goal), Module, _, Steps, Rest) :- !, prove(Module:Goal, Own), append(Own, Rest, Steps).
prove(call(Closure, Argument), Module, Choice, Steps, Rest) :-
    !,
    strip_module(Module:Closure, Inner, Start),
    Start =.. Parts, append(Parts, [Argument], Whole), Goal =.. Whole,
    prove(Goal, Inner, Choice, Steps, Rest).
prove(\+ Goal, Module, _, Steps, Rest) :-
    !,
    \+ Module:Goal,
    ( treatment(Goal, Module, _, hidden) -> Steps = Rest ; Steps = [step(not, Goal, '', [])|Rest] ).
prove(Goal, Module, _, Steps, Rest) :-
    treatment(Goal, Module, Home, Treatment),
    ( Goal = leads_to(_, _, _) -> \+ \+ Home:Goal ; true ),   % it is quicker to rule a branch out than to interpret it
    prove_by(Treatment, Goal, Module, Home, Steps, Rest).

treatment(Goal, Module, Home, Treatment) :-
    functor(Goal, Name, Arity),
    known_treatments(Known),
    (   trie_lookup(Known, Module:Name/Arity, Found)
    ->  true
    ;   Found = FoundHome-FoundTreatment,
        treatment(Name, Arity, Module, FoundHome, FoundTreatment),
        trie_insert(Known, Module:Name/Arity, Found)
    ),
    Found = Home-Treatment.

% A trie, because the snapshot that a proof is built in would take back a clause.
:- dynamic known_treatments/1.
:- initialization(( trie_new(Trie), asserta(known_treatments(Trie)) )).

treatment(Name, Arity, Module, Home, Treatment) :-
    functor(Goal, Name, Arity),
    once(predicate_property(Module:Goal, implementation_module(Home))),
    (   Home == effects, fact_of(_, Goal) -> Treatment = derived
    ;   Home == graph                     -> Treatment = graph
    ;   observation(Name)                 -> Treatment = seen
    ;   is_operators(Home)                -> Treatment = clauses
    ;   is_plumbing(Goal, Module)         -> Treatment = hidden
    ;   \+ holds_knowledge(Home)          -> Treatment = test
    ;   go_between(Name)                  -> Treatment = passed_through
    ;   Treatment = clauses
    ).

prove_by(hidden, Goal, Module, _, Steps, Steps) :- Module:Goal.
prove_by(test, Goal, Module, _, [step(test, Goal, '', [])|Rest], Rest) :- Module:Goal.
prove_by(seen, Goal, Module, _, [step(seen, Goal, '', [])|Rest], Rest) :- Module:Goal.
prove_by(graph, Goal, _, _, [step(graph, Goal, '', [])|Rest], Rest) :- graph:Goal.
prove_by(derived, Goal, _, _, [step(derived, Goal, '', [])|Rest], Rest) :- effects:Goal.
prove_by(clauses, Goal, _, Home, [step(Kind, Goal, Clause, Because)|Rest], Rest) :-
    prolog_current_choice(Choice),
    clause(Home:Goal, Body, Clause),
    ( Body == true -> Kind = fact ; Kind = rule ),
    prove(Body, Home, Choice, Because, []).
prove_by(passed_through, Goal, Module, Home, Steps, Rest) :-
    prove_by(clauses, Goal, Module, Home, [step(_, _, _, Because)], []),
    append(Because, Rest, Steps).

observation("look argument trait landmark").

holds_knowledge("acts capabilities provenance effects factors file_acts git_acts lessons operator_rules output places policy programs recovery refusals request
                 govern govern_projects rule_index scripts secrets
                 soft tools verdict").

is_operators(Module) :-
    sub_atom(Module, 0, _, _, policy_).

% These only hand a goal on, so their steps stand in their place.
go_between("tool_act code_act command_act script_act does known_act file_effect git_effect removal path deeper candidate
            offered concerns applies unsaved").

% Steps that move data about, and would bury the ones that matter. An operator's own tests all show.
is_plumbing(Goal, Module) :-
    \+ is_operators(Module),
    functor(Goal, Name, _),
    (   plumbing(Name)
    ;   predicate_property(system:Goal, defined), \+ memberchk(Name, [',', ;, wildcard_match])
    ),
    !.

plumbing("member append last row called in_force parse_command program_name completed tuple_act operands operand
          arguments stream file_act acting_tool too_deep has_gap does_nothing located without_host described parts
          base_name folder_of extension plain_source source_extension cue meanings ancestor concern book has_anchor has_link
          plainly_below outside cues telltale has_cut has_form simple_form filed_for path_spelling command_spelling
          file_key filed unfiled subject subject_text given_word is_short is_option attached
          find_deeds project_of events_between advice").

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
    prove(acts:effect(call, Effect), [step(_, _, Clause, Because)]),
    !,
    data(Fact, Data),
    source(Clause, Source),
    chain(Because, Steps),
    steps_data(Steps, Children).
step_data(step(graph, Goal, _, _), Data) :-
    graph_step(Goal, Step),
    !,
    step_data(Step, Data).
step_data(step(Kind0, Goal, Clause, Because), [Kind, Data, Source, Children]) :-
    ( memberchk(Kind0, [derived, graph]) -> Kind = seen ; Kind = Kind0 ),
    ( Goal = look(Question) -> data(Question, Data) ; shown(Goal, Shown), data(Shown, Data) ),
    source(Clause, Source),
    steps_data(Because, Children).

% Each act leads to the next, so the chain reads better as a list than as a staircase. Effects met on the
% way are not traced again.
chain([], []).
chain([step(Kind, Goal, Clause, Because)|Steps], Chain) :-
    (   Goal = leads_to(Act, _, _)
    ->  Chain = [step(Kind, Act, Clause, Own)|Rest],
        ( append(Before, [Next|After], Because), is_link(Next) -> Onward = [Next|After] ; Before = Because, Onward = [] ),
        chain(Before, Own),
        append(Onward, Steps, Later)
    ;   ( Kind == derived -> Shown = seen ; Shown = Kind ),
        Chain = [step(Shown, Goal, Clause, Own)|Rest],
        chain(Because, Own),
        Later = Steps
    ),
    chain(Later, Rest).

is_link(step(_, leads_to(_, _, _), _, _)).

shown(look(Question, _), Name) :- Question = acts(Language, Text, _, _, _), !, Name = parsed(Language, Text).
shown(look(unsaved(Path, _, _, _), Files), unsaved(Path) = Files) :- !.
shown(look(cues_around(Path, _, _), Cues), cues_around(Path) = Cues) :- !.
shown(look(words_among(Text, _), Words), words(Text) = Words) :- !.
shown(look(brought_in(Name, _), Source), brought_in(Name) = Source) :- !.
shown(look(words_only_from(Text, _, _), [Source, _]), words_from(Text) = Source) :- !.
shown(look(secrets_among(_), [Source, _]), secret_from = Source) :- !.
shown(look(cues_in(Text, _), Cues), cues_in(Text) = Cues) :- !.
shown(look(Question, Answer), Question = Answer) :- !.
shown(lesson(Id, _, Call, Subject), lesson(Id, Call, Subject)) :- !.
shown(Goal, Goal).

source('', '') :- !.
source(from(Origin), Origin) :- !.
source(Clause, Source) :-
    (   guest_id(Clause, Source)
    ->  true
    ;   clause_property(Clause, file(File)), clause_property(Clause, line_count(Line))
    ->  format(atom(Source), '~w:~d', [File, Line])
    ;   clause(Module:lesson(_, _, _, _), _, Clause), Module == lessons
    ->  Source = 'learned.pl'
    ;   Source = ''
    ).

%!  data(+Term, -Data) is det.
%   A term in the shapes that cross to Python: a compound is the list of None, its name and its arguments.
%   It is no tuple, as janus would never free its parts.

data(Term, [@(none), '_']) :- var(Term), !.
data(Term, Digits) :- integer(Term), look:is_huge(Term), !, atom_concat(Term, '', Digits).
data(Term, Term) :- ( atom(Term) ; string(Term) ; number(Term) ; Term == [] ), !.
data(_:Term, Data) :- !, data(Term, Data).
data(place(Cwd, _, _), Data) :- !, data(in(Cwd), Data).
data(cmd(Program, _, _, _, _), Data) :- !, data(cmd(Program), Data).
data(List, Data) :-
    is_list(List),
    !,
    most_items(Most),
    first(Most, List, Start),
    findall(Item, ( member(Term, Start), data(Term, Item) ; Start \== List, Item = [@(none), '...'] ), Data).
data(Term, Data) :-
    compound(Term),
    !,
    compound_name_arguments(Term, Name, Arguments),
    findall(Item, ( member(Argument, Arguments), data(Argument, Item) ), Items),
    ( Name == (-) -> Data = Items ; Data = [@(none), Name|Items] ).
data(_, [@(none), '_']).
