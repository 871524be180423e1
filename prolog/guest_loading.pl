:- module(guest_loading, [read_goal/3]).
:- use_module(library(lists), [member/2]).
:- use_module(guest_rules).
:- use_module(operator_rules, [rule_head/1]).
:- use_module(pure).
:- use_module(rule_checks).
:- use_module(rule_files).
:- use_module(rule_index).

/** <module> Checking and loading rules that come from an import or a project

A row is `[Scope, Trust, File, Line, Text]`. Rules of one Scope share their helper predicates, and each Trust
(`confirmed` or `unconfirmed`) has its own copy of a scope, so that the model cannot reach a confirmed rule.
The Trust `operator` only vets clauses that are on their way back into the operator's files.
*/

% calls(Module, Caller, Callee, ClauseRef), among the predicates of a module.
:- dynamic calls/4, defines/2.

%!  load_guests(+Shelf, +Rows, -Faults) is det.
%   Each fault is `[File, Line, Message]`, and its row is not loaded.

load_guests(Shelf, Rows, Faults) :-
    findall(Read, ( member(Row, Rows), read_row(Shelf, Row, Read) ), All),
    forall(( member(read(Module, (Head :- _), _, _), All), functor(Head, Name, Arity) ), declare(Module, Name/Arity)),
    findall([File, Line, Message],
            (   member(fault(File, Line, Error), All), message(Error, Message)
            ;   member(read(Module, Clause, File, Line), All),
                catch(( add(Shelf, Module, Clause, File, Line), fail ), Error, message(Error, Message))
            ),
            Faults).

%!  vet_guests(+Rows, +Questions, -Faults) is det.
%   Loads the rows apart, tries them on these calls, and takes them back.

vet_guests(Rows, Questions, Faults) :-
    snapshot(( load_guests(trial, Rows, Found), ( Found == [] -> misbehaviour(Questions, Faults) ; Faults = Found ) )).

misbehaviour(Questions, [[File, Line, Message]]) :-
    member(Question, Questions),
    snapshot(( verdict:perceive(Question, _),
               candidate(trial, call, Head, _, Clause),
               within_limits(by_clause(Clause, Head), Fault),
               nonvar(Fault)
             )),
    !,
    rule_source(_, Clause, File, Line),
    atom_concat('this rule ', Fault, Message).
misbehaviour(_, []).

read_row(Shelf, [Scope, Trust, File, Line, Text], Read) :-
    atomic_list_concat([policy, Shelf, Scope, Trust], '_', Module),
    prepare(Module, Trust),
    catch(( read_clause_text(Text, Trust, Clause), Read = read(Module, Clause, File, Line) ),
          Error, Read = fault(File, Line, Error)).

prepare(Module, Trust) :-
    (   defines(Module, _)
    ->  true
    ;   set_module(Module:base(pure)),
        forall(rule_head(Indicator), declare(Module, Indicator)),
        ( Trust == unconfirmed -> assertz(guest_rules:unconfirmed(Module)) ; true )
    ).

declare(Module, Indicator) :-
    ( defines(Module, Indicator) -> true ; dynamic(Module:Indicator), assertz(defines(Module, Indicator)) ).

read_clause_text(Text, Trust, Clause) :-
    read_one(Text, Term, [singletons(Singletons)]),
    check_term(Term, Singletons),
    ( Term = (Head :- Body) -> true ; Head = Term, Body = true ),
    functor(Head, Name, Arity),
    ( not_for_guests(Name/Arity, Trust, Why) -> throw(refused('~q/~d ~w', [Name, Arity, Why])) ; true ),
    as_stored((Head :- Body), Clause).

not_for_guests(Indicator, Trust, 'could loosen the guard, so it belongs in the operator\'s own rule files') :-
    Trust \== operator,
    ( memberchk(Indicator, [except/2, tool_class/2]) ; programs:program_table(Indicator) ).
not_for_guests((:-)/1, _, 'makes a directive, which only the operator\'s own files may have').
not_for_guests(Name/Arity, _, 'is built in and cannot be redefined') :-
    \+ rule_head(Name/Arity),
    ( memberchk(Name, [(:-), (?-), '[|]', {}]) ; current_predicate(system:Name/Arity) ; pure_predicate(Name/Arity) ).
not_for_guests(Name/Arity, _, Why) :-
    \+ rule_head(Name/Arity),
    rule_head(Meant/1),
    dwim_match(Name, Meant),
    format(atom(Why), 'is not a rule head; did you mean ~w?', [Meant]).

%!  read_goal(+Text, -Goal, -Names) is det.
%   A pure goal, and the names of its variables.

read_goal(Text, Goal, Names) :-
    read_one(Text, Term, [variable_names(Names)]),
    as_stored((goal :- Term), (_ :- Body)),
    pure_body(Body, no_helpers, Goal, _).

no_helpers(_) :- fail.

%!  rewritten(+Text, -Written) is det.
%   A clause laid out for a file, or '' if the text is not one clause.

rewritten(Text, Written) :-
    (   catch(read_one(Text, Term, [variable_names(Names)]), _, fail)
    ->  with_output_to(atom(Written), portray_clause(current_output, Term, [variable_names(Names)]))
    ;   Written = ''
    ).

read_one(Text, Term, Options) :-
    atom_concat(Text, '\n.', Ended),
    setup_call_cleanup(open_string(Ended, Stream),
                       ( read_term(Stream, Term, [module(pure), quasi_quotations(Quoted)|Options]), read_term(Stream, End, []) ),
                       close(Stream)),
    ( End == end_of_file, Quoted == [] -> true ; throw(refused('this is more than one clause', [])) ).

add(Shelf, Module, (Head :- Body), File, Line) :-
    pure_body((Head = _, Body), defines(Module), (_, Checked), Called),
    functor(Head, Name, Arity),
    (   leads_to(Module, Called, Name/Arity)
    ->  throw(refused('~q/~d calls itself, and so might never end', [Name, Arity]))
    ;   true
    ),
    assertz(Module:(Head :- Checked), Clause),
    forall(member(Callee, Called), assertz(calls(Module, Name/Arity, Callee, Clause))),
    assertz(rule_source(Module, Clause, File, Line)),
    file_clause(Shelf, Clause).

% Breadth first, since many paths may lead to one helper.
leads_to(Module, Callers, Goal) :-
    Callers \== [],
    (   memberchk(Goal, Callers)
    ->  true
    ;   setof(Callee, Caller^Clause^( member(Caller, Callers), calls(Module, Caller, Callee, Clause) ), Callees),
        leads_to(Module, Callees, Goal)
    ).

%!  unload_guests(+Shelf, +Places, -Done) is det.
%   Each place is `[File, Line]`.

unload_guests(Shelf, Places, true) :-
    atomic_list_concat([policy, Shelf, ''], '_', Start),
    forall(( member([File, Line], Places), rule_source(Module, Clause, File, Line), sub_atom(Module, 0, _, _, Start) ),
           ( retractall(calls(_, _, _, Clause)), withdraw(Clause) )).

%!  use_imports(+Shelf, -Done) is det.
%!  use_project(+Root, +Shelf, -Done) is det.

use_imports(Shelf, true) :-
    retractall(guest_rules:imports(_)),
    ( has_rules(Shelf) -> assertz(guest_rules:imports(Shelf)) ; true ).

use_project(Root, Shelf, true) :-
    retractall(rules_of_project(Root, _)),
    assertz(rules_of_project(Root, Shelf)).
