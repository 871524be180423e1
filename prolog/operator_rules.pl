:- module(operator_rules, [in_force/1, put_in_force/1, operator_rule/4, withholds/2, rule_source/4, rule_head/1]).
:- use_module(library(lists), [append/3]).
:- use_module(command_line, []).
:- use_module(effects).
:- use_module(paths).
:- use_module(policy).
:- use_module(programs, [program_name/2]).

/** <module> How the operator's rules take part in a decision

They live in a module of their own, which rule_files.pl fills. They may be full rules like the built-in
ones, exceptions to named rules, or the simple forms, which this module hooks into effects.
*/

%!  in_force(?Policy) is semidet.
%   Fails when the operator has no rules.
:- dynamic in_force/1.

%!  rule_source(?Policy, ?ClauseRef, ?File, ?Line) is nondet.
:- dynamic rule_source/4.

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
rule_head(block_read/1).
rule_head(block_write/1).
rule_head(block_exec/1).
rule_head(requires_approval/1).
rule_head(contains_secrets/1).

%!  operator_rule(+Policy, +Call, -Verdict, -Reason) is nondet.

operator_rule(Policy, Call, block, Reason) :- Policy:block(Call, Reason).
operator_rule(Policy, Call, ask, Reason)   :- Policy:ask(Call, Reason).
operator_rule(Policy, Call, warn, Reason)  :- Policy:warn(Call, Reason).
operator_rule(Policy, Call, block, block_read(Path)) :-
    accesses(Call, Path),
    covered(Policy:block_read, Path).
operator_rule(Policy, Call, block, block_write(Path)) :-
    ( writes(Call, Path) ; discards(Call, _, Path) ),
    covered(Policy:block_write, Path).
operator_rule(Policy, Call, block, block_exec(Command)) :-
    command_that(Policy:block_exec, Call, Command).
operator_rule(Policy, Call, ask, requires_approval(Target)) :-
    ( accesses(Call, Target) ; writes(Call, Target) ),
    covered(needs_approval(Policy), Target).
operator_rule(Policy, Call, ask, requires_approval(Command)) :-
    command_that(needs_approval(Policy), Call, Command).

needs_approval(Policy, Target) :- Policy:requires_approval(Target).
needs_approval(Policy, Target) :- Policy:contains_secrets(Target).

% A rule for all that is in a folder, such as "/srv/keys/*", also covers removing or searching the folder.
:- meta_predicate covered(1, +).

covered(Rule, Path) :-
    call(Rule, Path).
covered(Rule, Path) :-
    \+ creates(_, Path),
    atom_concat(Path, '/⟦anything⟧', Below),
    call(Rule, Below).

% The rule holds for the command as it is written, or else in its plain form.
:- meta_predicate command_that(1, +, -).

command_that(Rule, Call, Command) :-
    runs(Call, Words),
    atomic_list_concat(Words, ' ', Command),
    (   call(Rule, Command)
    ->  true
    ;   plain_form(Words, Plain),
        Plain \== Words,
        atomic_list_concat(Plain, ' ', Text),
        call(Rule, Text)
    ).

% `sudo -n /bin/rm a` becomes `sudo rm a -n`. The options are kept, for rules that look for one.
plain_form([Name|Arguments], [Base|Plain]) :-
    base_name(Name, Base),
    program_name(Base, Program),
    command_line:parse(Arguments, Program, first, _, Operands),
    once(append(Options, Operands, Arguments)),
    ( programs:wrapper(Program, 0), plain_form(Operands, Inner) -> true ; Inner = Operands ),
    ( Options == [] -> Plain = Inner ; append(Inner, Options, Plain) ).

%!  withholds(+Policy, +Path) is nondet.

withholds(Policy, Path) :- Policy:block_read(Path).
withholds(Policy, Path) :- needs_approval(Policy, Path).

policy:says(block_read(Path),          ['reads ', Path, ', which the operator forbids']).
policy:says(block_write(Path),         ['changes ', Path, ', which the operator forbids']).
policy:says(block_exec(Command),       ['runs `', Command, '`, which the operator forbids']).
policy:says(requires_approval(Target), ['involves ', Target, ', which the operator wants to approve first']).
