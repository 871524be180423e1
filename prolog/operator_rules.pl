:- module(operator_rules,
          [in_force/1, put_in_force/1, file_rules/1, unfile_rules/1, operator_rule/4, withholds/2, rule_head/1]).
:- use_module(library(lists), [member/2]).
:- use_module(library(occurs), [sub_term/2]).
:- use_module(policy).
:- reexport(rule_index, [rule_source/4]).
:- use_module(rule_index).

/** <module> How the operator's rules take part in a decision

They live in a module of their own, which rule_files.pl fills. They may be full rules like the built-in
ones, exceptions to named rules, or the simple forms.
*/

%!  in_force(?Policy) is semidet.
%   Fails when the operator has no rules.
:- dynamic in_force/1.

% A form with a cut in it depends on the order of its clauses, so it is called whole.
:- dynamic has_cut/2.

put_in_force(Policy) :-
    retractall(in_force(_)),
    ( rule_source(Policy, _, _, _) -> assertz(in_force(Policy)) ; true ).

%!  rule_head(?Indicator) is nondet.

rule_head(block/2).
rule_head(ask/2).
rule_head(warn/2).
rule_head(says/2).
rule_head(except/2).
rule_head(tool_class/2).
rule_head(example/2).
rule_head(Form/1) :- simple_form(Form, _, _).

%!  file_rules(+Policy) is det.

file_rules(Policy) :-
    forall(( simple_form(Form, _, _), functor(Head, Form, 1) ),
           (   clause(Policy:Head, Body), sub_term(Cut, Body), Cut == !
           ->  assertz(has_cut(Policy, Form))
           ;   forall(clause(Policy:Head, _, Clause), file_clause(Policy, Clause))
           )).

%!  unfile_rules(+Policy) is det.

unfile_rules(Policy) :-
    retractall(has_cut(Policy, _)),
    retractall(rule_index:has_form(Policy, _)).

%!  operator_rule(+Policy, +Call, -Verdict, -Reason) is nondet.

operator_rule(Policy, Call, block, Reason) :- Policy:block(Call, Reason).
operator_rule(Policy, Call, ask, Reason)   :- Policy:ask(Call, Reason).
operator_rule(Policy, Call, warn, Reason)  :- Policy:warn(Call, Reason).
operator_rule(Policy, Call, Verdict, Reason) :-
    (   candidate(Policy, Call, Head, Target, Clause), by_clause(Clause, Head), functor(Head, Form, 1)
    ;   has_cut(Policy, Form), offered(Form, Call, Target, Text), call(Policy:Form, Text)
    ),
    simple_form(Form, Verdict, Rule),
    Reason =.. [Rule, Target].

%!  withholds(+Policy, +Path) is nondet.

withholds(Policy, Path) :-
    guards_reading(Form),
    Head =.. [Form, Path],
    ( has_cut(Policy, Form) -> Policy:Head ; filed_for(Policy, Form, Path, Clause), by_clause(Clause, Head) ).

policy:says(block_read(Path),          ['reads ', Path, ', which the operator forbids']).
policy:says(block_write(Path),         ['changes ', Path, ', which the operator forbids']).
policy:says(block_exec(Command),       ['runs `', Command, '`, which the operator forbids']).
policy:says(requires_approval(Target), ['involves ', Target, ', which the operator wants to approve first']).
