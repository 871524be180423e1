:- module(guest_rules, [guest_rule/3, guest_withholds/1, guest_id/2, within_limits/2, rules_of_project/2]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(lists), [member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).
:- use_module(policy).
:- use_module(rule_index).

/** <module> How imported rules and a project's rules take part in a decision

These guests can only tighten. guest_loading.pl has checked that they are pure, and here they run under
a limit. One that the operator has not confirmed gives `ask` at most.
*/

most_steps(200_000).                            % for one rule on one target
most_steps_in_all(5_000_000).                   % far fewer than a decision has, which must keep its own findings

%!  imports(?Shelf) is semidet.
%   The imported rules in force, if there are any.
:- dynamic imports/1.

%!  rules_of_project(?Root, ?Shelf) is nondet.
:- dynamic rules_of_project/2.

%!  unconfirmed(?Module) is nondet.
:- dynamic unconfirmed/1.

%!  guest_rule(+Call, -Verdict, -Reason) is nondet.
%   A project's rules are loaded when a note first names it, and the call is then judged again.

guest_rule(Call, Verdict, Reason) :-
    ( trait(Call, remote) -> imports(_), Roots = [] ; projects(Call, Roots) ),
    (   member(Root, Roots), Verdict = note, Reason = -(now, project, Root)
    ;   \+ \+ shelf(Roots, _, _),
        most_steps_in_all(Limit),
        (   call_with_inference_limit(findall(V-R, ( shelf(Roots, Shelf, Origin), fires(Shelf, Call, Origin, V, R) ), Found),
                                      Limit, Result),
            Result \== inference_limit_exceeded
        ->  member(Verdict-Reason, Found)
        ;   Verdict = ask, Reason = too_complex('imported or project rules take too many steps on it')
        )
    ).

shelf(_, Shelf, imported)    :- imports(Shelf).
shelf(Roots, Shelf, project) :- member(Root, Roots), rules_of_project(Root, Shelf).

projects(Call, Roots) :-
    called(Call, _, _, Cwd, _),
    findall(Path, limit(100, touches(Call, Path)), Paths),
    look(projects_with_rules([Cwd|Paths]), Roots).

touches(Call, Path) :- works_in(Call, Path) ; writes(Call, Path) ; accesses(Call, Path).

fires(Shelf, Call, Origin, Verdict, Reason) :-
    candidate(Shelf, Call, Head, Target, Clause),
    within_limits(limit(20, conclusion(Clause, Head, Target, Stated, About, Words)), Fault),
    guest_id(Clause, Id),
    (   var(Fault)
    ->  ( Stated == block, rule_source(Module, Clause, _, _), unconfirmed(Module) -> Verdict = ask ; Verdict = Stated ),
        atomic_list_concat(Words, Sentence)
    ;   Verdict = ask, About = '', atom_concat('cannot be judged: one rule ', Fault, Sentence)
    ),
    Reason =.. [Origin, Id, About, Sentence].

conclusion(Clause, Head, Target, Verdict, Target, [Verb, ' ', Target]) :-
    Head =.. [Form, _],
    once(by_clause(Clause, Head)),
    simple_form(Form, Verdict, _),
    once(( member(Form-Verb, [block_read-reads, block_write-changes, block_exec-runs]) ; Verb = involves )).
conclusion(Clause, Head, _, Verdict, About, Words) :-
    Head =.. [Verdict, _, Reason],
    by_clause(Clause, Head),
    Reason =.. [Name|Targets],
    ( Targets = [About|_], atomic(About) -> true ; About = Name ),
    rule_source(Module, Clause, _, _),
    ( Module:says(Reason, Words), is_list(Words), maplist(atomic, Words) -> true ; Words = ['involves ', About] ).

%!  within_limits(:Goal, -Fault) is nondet.
%   Goal's answers, and one more with Fault in words if it goes wrong.

:- meta_predicate within_limits(0, -).

within_limits(Goal, Fault) :-
    most_steps(Limit),
    catch(call_with_inference_limit(Goal, Limit, Result), error(Error, _), true),
    (   nonvar(Error)
    ->  functor(Error, Name, _), format(atom(Fault), 'raises ~w', [Name])
    ;   Result == inference_limit_exceeded
    ->  Fault = 'takes too many steps'
    ;   true
    ).

%!  guest_id(?ClauseRef, ?Id) is nondet.

guest_id(Clause, Id) :-
    rule_source(_, Clause, File, Line),
    ( File == imported -> Format = '~w-~d' ; Format = '~w:~d' ),
    format(atom(Id), Format, [File, Line]).

%!  guest_withholds(+Path) is nondet.

guest_withholds(Path) :-
    ( imports(Shelf) ; rules_of_project(Root, Shelf), inside(Path, Root) ),
    guards_reading(Form),
    filed_for(Shelf, Form, Path, Clause),
    Head =.. [Form, Path],
    within_limits(by_clause(Clause, Head), _).

policy:says(imported(Id, _, Sentence), [Sentence, ', against ', Id]).
policy:says(project(Id, _, Sentence),  [Sentence, ', against ', Id]).
