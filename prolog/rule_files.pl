:- module(rule_files, [load_policy/2, unload_policy/2]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(operator_rules).
:- use_module(programs).
:- use_module(tables).
:- use_module(vocabulary, []).

/** <module> Loading the operator's rule files into a fresh module

Files are read, not consulted, so that every fault can be told with its line and nothing half-loaded
is ever in force.
*/

:- thread_local fault/3.

%!  load_policy(+Files, -Answer) is det.
%   Files lists `[Path, Text]`. Answer is `[Policy, Faults]`; with any fault, nothing stays loaded.

load_policy(Files, [Policy, Faults]) :-
    flag(agel_policies, Number, Number + 1),
    atom_concat(policy_, Number, Policy),
    set_module(Policy:base(vocabulary)),
    forall(rule_head(Indicator), dynamic(Policy:Indicator)),
    forall(member([File, Text], Files), load_text(Policy, File, Text)),
    forall(rule_source(Policy, Clause, File, Line), reporting(File, Line, check_clause(Policy, Clause))),
    findall([File, Line, Message], retract(fault(File, Line, Message)), Faults),
    ( Faults == [] -> true ; unload_policy(Policy, _) ).

%!  unload_policy(+Policy, -Done) is det.

unload_policy(Policy, true) :-
    forall(retract(rule_source(Policy, Clause, _, _)), erase(Clause)).

%!  trial(+Question, -Faults) is det.
%   Judges a call under the policy in force. If that goes wrong, the operator's clauses are left out, from
%   the last one up, until it goes right: the one that made the difference is at fault.

trial(Question, Faults) :-
    (   in_force(Policy),
        goes_wrong(Question, Error),
        findall(Clause-[File, Line, Message], rule_source(Policy, Clause, File, Line), Clauses),
        reverse(Clauses, LastFirst),
        snapshot(( member(Clause-Fault, LastFirst), erase(Clause), \+ goes_wrong(Question, _) ))
    ->  Fault = [_, _, Message],
        message(Error, Message),
        Faults = [Fault]
    ;   Faults = []
    ).

goes_wrong(Question, Error) :-
    catch(snapshot(call_with_inference_limit(verdict:answer(Question, _), 500_000, Result)), Error, true),
    (   Result == inference_limit_exceeded
    ->  Error = refused('this rule takes too many steps; does it call itself?', [])
    ;   nonvar(Error)
    ).

load_text(Policy, File, Text) :-
    setup_call_cleanup(open_string(Text, Stream), load_terms(Policy, File, Stream), close(Stream)).

load_terms(Policy, File, Stream) :-
    catch(read_term(Stream, Term, [module(Policy), term_position(Position)]), Error, true),
    (   nonvar(Error)
    ->  syntax_fault(File, Error)
    ;   Term == end_of_file
    ->  true
    ;   stream_position_data(line_count, Position, Line),
        reporting(File, Line, add(Term, Policy, File, Line)),
        load_terms(Policy, File, Stream)
    ).

syntax_fault(File, error(syntax_error(What), stream(_, Line, _, _))) :-
    !,
    format(atom(Name), '~w', [What]),
    atomic_list_concat(Words, '_', Name),
    atomic_list_concat(['syntax error:'|Words], ' ', Message),
    assertz(fault(File, Line, Message)).
syntax_fault(File, Error) :-
    reporting(File, 1, throw(Error)).

reporting(File, Line, Goal) :-
    catch(Goal, Error, ( message(Error, Message), assertz(fault(File, Line, Message)) )).

message(refused(Format, Arguments), Message) :-
    !,
    format(atom(Message), Format, Arguments).
message(Error, Message) :-
    message_to_string(Error, Message).

add(Term, _, _, _) :-
    \+ callable(Term),
    !,
    throw(refused('~q is not a clause', [Term])).
add((:- Directive), Policy, _, _) :-
    !,
    directive(Directive, Policy).
add(Term, Policy, File, Line) :-
    ( Term = (Head :- Body) -> true ; Head = Term, Body = true ),
    forall(stored_form(Head, Body, Policy, Clause),
           ( assertz(Clause, Reference), assertz(rule_source(Policy, Reference, File, Line)) )).

directive(dynamic(Indicators), Policy) :- !, dynamic(Policy:Indicators).
directive(use_module(library(Name)), Policy) :- !, use_module(Policy:library(Name)).
directive(discontiguous(_), _) :- !.
directive(multifile(_), _) :- !.
directive(encoding(utf8), _) :- !.
directive(Directive, _) :-
    throw(refused('a rule file cannot run ~q; it may use dynamic/1 and use_module(library(...))', [Directive])).

stored_form(Head, _, _, _) :-
    ( \+ callable(Head) ; Head = _:_ ),
    !,
    throw(refused('~q cannot be the head of a rule', [Head])).
stored_form(except(_, Reason), _, _, _) :-
    ( var(Reason) ; Reason = tampers(_) ),
    !,
    throw(refused('an exception must name one rule other than tampers, as in except(_, only_copy(Path))', [])).
stored_form(tool_class(_, Class), _, _, _) :-
    Classes = [reads, writes, deletes, publishes, executes, shows_secrets, harmless],
    \+ memberchk(Class, Classes),
    !,
    throw(refused('a tool\'s class is one of ~w', [Classes])).
stored_form(Head, Body, Policy, programs:(Row :- operator_rules:in_force(Policy), Policy:Condition)) :-
    functor(Head, Name, Arity),
    program_table(Name/Arity),
    !,
    ( each_word((Head :- Body), Rows) -> member((Row :- Condition), Rows) ; Row = Head, Condition = Body ).
stored_form(Head, Body, Policy, Policy:(Stored :- Body)) :-
    functor(Head, Name, Arity),
    check_head(Name/Arity),
    (   Head =.. [Name, Text], string(Text), rule_head(Name/1)
    ->  atom_string(Atom, Text), Stored =.. [Name, Atom]
    ;   Stored = Head
    ).

check_head(Name/Arity) :-
    (   rule_head(Name/Arity)
    ->  true
    ;   rule_head(Name/Other)
    ->  throw(refused('~w takes ~d argument(s), not ~d', [Name, Other, Arity]))
    ;   module_property(vocabulary, exports(Words)), memberchk(Name/Arity, Words)
    ->  throw(refused('~w/~d is built in and cannot be redefined', [Name, Arity]))
    ;   true
    ).

% A misspelt goal would stop every call, and a misspelt head would silently stop none.
check_clause(Policy, Clause) :-
    clause(Module:Head, Body, Clause),
    forall(goal_in(Body, Policy, Goal), check_goal(Goal)),
    functor(Head, Name, Arity),
    (   Module == Policy, \+ rule_head(Name/Arity), resembles_rule_head(Name, Meant)
    ->  throw(refused('~w/~d is not a rule head; did you mean ~w?', [Name, Arity, Meant]))
    ;   true
    ).

check_goal(Module:Goal) :-
    (   predicate_property(Module:Goal, visible)
    ->  true
    ;   functor(Goal, Name, Arity),
        throw(refused('unknown predicate ~w/~d', [Name, Arity]))
    ).

goal_in(Body, _, _) :- \+ callable(Body), !, fail.
goal_in(Module:Body, _, Goal) :- !, goal_in(Body, Module, Goal).
goal_in(Body, Module, Module:Body).
goal_in(Body, Module, Goal) :-
    predicate_property(Module:Body, meta_predicate(Modes)),
    arg(Index, Modes, 0),
    arg(Index, Body, Inner),
    goal_in(Inner, Module, Goal).

resembles_rule_head(Name, Meant) :-
    rule_head(Meant/1),
    dwim_match(Name, Meant).
