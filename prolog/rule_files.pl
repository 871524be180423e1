:- module(rule_files, [load_policy/2, unload_policy/2, as_stored/2, message/2]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, reverse/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(operator_rules).
:- use_module(programs).
:- use_module(rule_checks).
:- use_module(rule_index).
:- use_module(rule_words).
:- use_module(tables).
:- use_module(vocabulary, []).

/** <module> Loading the operator's rule files into a fresh module

Files are read, not consulted, so that every fault can be told with its line and nothing half-loaded
is ever in force.
*/

:- thread_local fault/3.

% A module cannot be destroyed, so one that has been emptied holds a later policy.
:- dynamic vacant/1.

%!  load_policy(+Files, -Answer) is det.
%   Files lists `[Path, Text]`. Answer is `[Policy, Faults]`; with any fault, nothing stays loaded.

load_policy(Files, [Policy, Faults]) :-
    empty_module(Policy),
    set_module(Policy:base(vocabulary)),
    forall(rule_head(Indicator), dynamic(Policy:Indicator)),
    forall(member([File, Text], Files), load_text(Policy, File, Text)),
    forall(rule_source(Policy, Clause, File, Line), reporting(File, Line, check_clause(Policy, Clause))),
    findall([File, Line, Message], retract(fault(File, Line, Message)), Faults),
    ( Faults == [] -> file_rules(Policy) ; unload_policy(Policy, _) ).

empty_module(Policy) :- retract(vacant(Policy)), !.
empty_module(Policy) :- flag(agel_policies, Number, Number + 1), atom_concat(policy_, Number, Policy).

%!  unload_policy(+Policy, -Done) is det.

unload_policy(Policy, true) :-
    forall(rule_source(Policy, Clause, _, _), withdraw(Clause)),
    unfile_rules(Policy),
    (   source_file_property(_, load_context(Policy, _, _))     % a library's imports and operators would stay
    ->  true
    ;   forall(own_predicate(Policy, Indicator), abolish(Policy:Indicator)),
        assertz(vacant(Policy))
    ).

own_predicate(Policy, Name/Arity) :-
    '$c_current_predicate'(_, Policy:Head),
    functor(Head, Name, Arity),
    \+ rule_head(Name/Arity).

%!  trial(+Question, -Faults) is det.
%   Judges a call under the policy in force. If that goes wrong, the operator's clauses are left out, from
%   the last one up, until it goes right: the one that made the difference is at fault.

trial(Question, Faults) :-
    (   in_force(Policy),
        goes_wrong(Question, Error),
        findall(Clause-[File, Line, Message], rule_source(Policy, Clause, File, Line), Clauses),
        reverse(Clauses, LastFirst),
        snapshot(( member(Clause-Fault, LastFirst), withdraw(Clause), \+ goes_wrong(Question, _) ))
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
    setup_call_cleanup(open_string(Text, Stream), read_terms(Policy, File, Stream, Terms), close(Stream)),
    ( member(read(Any, _, _), Terms), makes_strings(Any) -> Strings = meant ; Strings = unmeant ),
    forall(member(read(Term, Singletons, Line), Terms),
           reporting(File, Line, ( check_term(Term, Singletons), add(Term, Strings, Policy, File, Line) ))).

read_terms(Policy, File, Stream, Terms) :-
    catch(read_term(Stream, Term, [module(Policy), term_position(Position), singletons(Singletons)]), Error, true),
    (   nonvar(Error)
    ->  syntax_fault(File, Error), Terms = []
    ;   Term == end_of_file
    ->  Terms = []
    ;   stream_position_data(line_count, Position, Line),
        (   subsumes_term((:- _), Term)         % at once, as a library may bring operators
        ->  Term = (:- Directive), reporting(File, Line, directive(Directive, Policy)), Terms = Later
        ;   Terms = [read(Term, Singletons, Line)|Later]
        ),
        read_terms(Policy, File, Stream, Later)
    ).

syntax_fault(File, Error) :-
    ( Error = error(_, stream(_, Line, _, _)) -> true ; Line = 1 ),
    reporting(File, Line, throw(Error)).

reporting(File, Line, Goal) :-
    catch(Goal, Error, ( message(Error, Message), assertz(fault(File, Line, Message)) )).

message(refused(Format, Arguments), Message) :-
    !,
    format(atom(Message), Format, Arguments).
message(error(resource_error(_), _), 'this rule runs out of memory; does it call itself?') :- !.
message(error(syntax_error(punct(One, Next)), _), Message) :-
    !,
    format(atom(Message), 'syntax error: something is missing between `~w` and `~w`', [One, Next]).
message(error(syntax_error(What), _), Message) :-
    !,
    format(atom(Name), '~w', [What]),
    atomic_list_concat(Words, '_', Name),
    atomic_list_concat(['syntax error:'|Words], ' ', Message).
message(Error, Message) :-
    message_to_string(Error, Message).

add(Term, Strings, Policy, File, Line) :-
    ( Term = (Head :- Body) -> true ; Head = Term, Body = true ),
    forall(stored_form(Head, Body, Strings, Policy, Clause),
           ( assertz(Clause, Reference), assertz(rule_source(Policy, Reference, File, Line)) )).

directive(Directive, _) :- var(Directive), !, throw(refused('this directive is only a variable', [])).
directive(dynamic(Indicators), Policy) :- !, dynamic(Policy:Indicators).
directive(use_module(library(Name)), Policy) :- !, use_module(Policy:library(Name)).
directive(discontiguous(_), _) :- !.
directive(multifile(_), _) :- !.
directive(encoding(utf8), _) :- !.
directive(Directive, _) :-
    throw(refused('a rule file cannot run ~q; it may use dynamic/1 and use_module(library(...))', [Directive])).

stored_form(Head, Body, _, Policy, programs:(Row :- operator_rules:in_force(Policy), Policy:Condition)) :-
    functor(Head, Name, Arity),
    program_table(Name/Arity),
    !,
    ( each_word((Head :- Body), Rows) -> member((Row :- Condition), Rows) ; Row = Head, Condition = Body ).
stored_form(Head, Body, Strings, Policy, Policy:Clause) :-
    with_atoms(Strings, (Head :- Body), Converted),
    as_meant(Converted, Clause).

%!  as_stored(+Clause, -Stored) is det.

as_stored(Clause, Stored) :-
    with_atoms(unmeant, Clause, Converted),
    as_meant(Converted, Stored).

as_meant((Head :- Body), (General :- matches_pattern(Target, Pattern), Body)) :-
    Head =.. [Name, Pattern],
    rule_head(Name/1),
    atom(Pattern),
    !,
    General =.. [Name, Target].
as_meant((says(Reason, Text) :- Body), (says(Reason, [Text]) :- Body)) :-
    atom(Text),
    !.
as_meant(Clause, Meant) :-
    with_words(Clause, Meant).

% Words and paths are atoms, which no string would equal. In a file that makes strings of its own, only
% those in a rule's head or in the guard's vocabulary are converted.
with_atoms(Strings, Term, Converted) :-
    (   string(Term), Strings == unmeant
    ->  atom_string(Converted, Term)
    ;   compound(Term), \+ is_dict(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        length(Arguments, Arity),
        ( ( Strings == unmeant ; rule_head(Name/Arity) ; in_vocabulary(Name/Arity) ) -> Inner = unmeant ; Inner = Strings ),
        maplist(with_atoms(Inner), Arguments, Others),
        compound_name_arguments(Converted, Name, Others)
    ;   Converted = Term
    ).

in_vocabulary(Name/Arity) :-
    member(Module, [effects, graph, paths, places, recovery, request, secrets]),
    module_property(Module, exports(Words)),
    memberchk(Name/Arity, Words).

makes_strings(Clause) :-
    sub_term(Goal, Clause),
    compound(Goal),
    compound_name_arity(Goal, Name, _),
    atom(Name), Name \== contains_substring,
    ( sub_atom(Name, _, _, _, string) ; sub_atom(Name, 0, _, _, re_) ).
