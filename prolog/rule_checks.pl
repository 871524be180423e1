:- module(rule_checks, [check_term/2, check_clause/2, doubts/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2, sub_var/2]).
:- use_module(effects, [effect_fact/3]).
:- use_module(examples).
:- use_module(graph_values, [unquoted_name/1]).
:- use_module(operator_rules).
:- use_module(vocabulary, []).

/** <module> Mistakes in the operator's rules

A fault is thrown as `refused(Format, Arguments)`, and keeps its file from loading. A doubt is only
reported: the clause does nothing, and may be waiting for another file.
*/

%!  check_term(+Term, +Singletons) is det.
%   Checks a clause as it was read.

check_term(Term, Singletons) :-
    ( callable(Term) -> true ; throw(refused('~q is not a clause', [Term])) ),
    ( Term = (Head :- Body) -> true ; Head = Term, Body = true ),
    (   ( head_fault(Head, Format, Arguments) ; slip(Head, Body, Singletons, Format, Arguments) )
    ->  throw(refused(Format, Arguments))
    ;   true
    ).

head_fault(Head, '~q cannot be the head of a rule', [Head]) :-
    \+ callable(Head) ; Head = _:_ ; Head = (_ --> _).
head_fault(except(_, Reason), 'an exception must name one rule other than tampers, as in except(_, only_copy(Path))', []) :-
    var(Reason) ; Reason = tampers(_).
head_fault(Head, 'a path or a command must be in quotes, as in ~w("...")', [Form]) :-
    Head =.. [Form, Target],
    rule_head(Form/1),
    compound(Target).
head_fault(example(Verdict, _), 'an example\'s verdict is one of ~w', [Verdicts]) :-
    Verdicts = [allow, warn, ask, block, stop],
    \+ ( atom(Verdict), memberchk(Verdict, Verdicts) ).
head_fault(example(_, Call), 'an example is a command, tool(Path) or tool([Name = Value, ...])', []) :-
    \+ example_call(Call, _, _).
head_fault(tool_class(_, Class), 'a tool\'s class is one of ~w', [Classes]) :-
    Classes = [reads, writes, deletes, publishes, executes, shows_secrets, harmless],
    nonvar(Class),
    \+ ( atomic(Class), atom_string(Atom, Class), memberchk(Atom, Classes) ).
head_fault(Head, '~w takes ~d argument(s), not ~d', [Name, Other, Arity]) :-
    functor(Head, Name, Arity),
    \+ rule_head(Name/Arity),
    rule_head(Name/Other).
head_fault(Head, '~w/~d is built in and cannot be redefined', [Name, Arity]) :-
    functor(Head, Name, Arity),
    \+ rule_head(Name/Arity),
    module_property(vocabulary, exports(Words)),
    memberchk(Name/Arity, Words),
    \+ common_helper_name(Name/Arity).
head_fault(Row, '~q is not an act; prolog/effects.pl and prolog/acts.pl list them', [Kind]) :-
    row_act(Row, Kind, Act),
    \+ is_act(Act).

% Rule files may have had helpers of these names first, so the operator's own definition wins.
common_helper_name(triple/3).
common_helper_name(reaches/3).
common_helper_name(restarts/2).

row_act(act(_, _, Act), Act, Act) :-
    nonvar(Act).
row_act(Row, Kind, Act) :-
    member(Row, [operands_are(_, Kind), option_is(_, _, Kind), command(_, _, Kind)]),
    nonvar(Kind),
    programs:completed(Kind, _, Act).

is_act(Act) :- effect_fact(Act, _, _).
is_act(Act) :- clause(file_acts:file_effect(Act, _, _), _).
is_act(Act) :- clause(git_acts:git_effect(Act, _, _), _).
is_act(Act) :- clause(acts:leads_to(Known, _, _), _), nonvar(Known), Known = Act.

% An unused variable is harmless, unless it is what the rule is about or what a test needs.
slip(Head, Body, Singletons, 'the variable ~w appears only once; is it misspelt?', [Name]) :-
    member(Name=Variable, Singletons),
    \+ sub_atom(Name, 0, _, _, '_'),
    (   Head =.. [Simple, Target], rule_head(Simple/1), Target == Variable
    ;   Head =.. [Verdict, _, Reason], memberchk(Verdict, [block, ask, warn]), sub_var(Variable, Reason)
    ;   text_test(Body, Test), sub_var(Variable, Test)
    ).
slip(_, Body, _, 'matches_pattern takes the path or command first, and then the pattern', []) :-
    text_test(Body, matches_pattern(Text, Pattern)),
    atomic(Text),
    var(Pattern),
    \+ ( text_test(Body, matches_pattern(Other, _)), var(Other) ).
slip(_, Body, _, '~w', [Message]) :-
    unquoted_name(Body),
    message_to_string(error(unquoted_name, _), Message).

text_test(Body, Test) :-
    sub_term(Goal, Body),
    compound(Goal),
    compound_name_arity(Goal, Name, Arity),
    memberchk(Name/Arity, [matches_pattern/2, contains_substring/2, inside/2, strictly_inside/2, secret/1, scratch/1]),
    Test = Goal.

%!  check_clause(+Policy, +ClauseRef) is det.
%   Checks a clause once every file is loaded. A misspelt goal would stop every call, and a misspelt head none.

check_clause(Policy, Clause) :-
    clause(Module:Head, Body, Clause),
    forall(goal_in(Body, Policy, Goal), check_goal(Goal)),
    functor(Head, Name, Arity),
    (   Module == Policy, \+ rule_head(Name/Arity), rule_head(Meant/1), dwim_match(Name, Meant)
    ->  throw(refused('~w/~d is not a rule head; did you mean ~w?', [Name, Arity, Meant]))
    ;   true
    ).

check_goal(Module:Goal) :-
    functor(Goal, Name, Arity),
    (   memberchk(Name/Arity, [halt/0, halt/1, abort/0])
    ->  throw(refused('a rule cannot call ~w, which would end the guard', [Name]))
    ;   predicate_property(Module:Goal, visible)
    ->  true
    ;   throw(refused('unknown predicate ~w/~d', [Name, Arity]))
    ).

goal_in(Body, _, _) :- \+ callable(Body), !, fail.
goal_in(Module:Body, _, Goal) :- !, goal_in(Body, Module, Goal).
goal_in(Body, Module, Module:Body).
goal_in(Body, Module, Goal) :-
    predicate_property(Module:Body, meta_predicate(Modes)),
    arg(Index, Modes, 0),
    arg(Index, Body, Inner),
    goal_in(Inner, Module, Goal).

%!  doubts(+Policy, -Doubts) is det.
%   Each is `[File, Line, Message]`, for a clause that can never take part in a decision.

doubts(Policy, Doubts) :-
    findall(Name, mentioned(Policy, Name), Names),
    sort(Names, Mentioned),
    findall([File, Line, Message],
            ( rule_source(Policy, Clause, File, Line),
              clause(Policy:Head, _, Clause),
              doubt(Head, Policy, Mentioned, Format, Arguments),
              format(atom(Message), Format, Arguments)
            ),
            Doubts).

doubt(Head, Policy, Mentioned, '~w/~d is not a rule head, and no rule calls it', [Name, Arity]) :-
    Head \= _:_,
    functor(Head, Name, Arity),
    current_predicate(Policy:Name/Arity),
    \+ rule_head(Name/Arity),
    \+ programs:program_table(Name/Arity),
    \+ memberchk(Name, Mentioned).
doubt(except(_, Reason), Policy, _, 'there is no rule ~w/~d to make an exception to', [Name, Arity]) :-
    functor(Reason, Name, Arity),
    functor(Rule, Name, Arity),
    \+ clause(policy:says(Rule, _), _),
    \+ ( member(Head, [block(_, Rule), ask(_, Rule), warn(_, Rule)]), clause(Policy:Head, _) ).

mentioned(Policy, Name) :-
    rule_source(Policy, Clause, _, _),
    clause(_:_, Body, Clause),
    sub_term(Term, Body),
    ( compound(Term) -> compound_name_arity(Term, Name, _) ; atom(Term), Name = Term ).
