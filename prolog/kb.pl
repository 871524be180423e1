/** <module> AGEL-Comp's knowledge base

Load this file to get all of it: `swipl kb.pl`. A call passes through it in this order:

    tools.pl, programs.pl   what a tool or a program does, as acts on words
    acts.pl                 acts followed down to effects on paths and services
    effects.pl              the effects of the call, as facts
    policy.pl               the rules, which speak of effects alone
    verdict.pl              the rules that fire, strictest first
    proof.pl                why they do

Its result then goes through signs.pl, blame.pl and failures.pl, and may come back as a clause in lessons.pl.
*/

:- encoding(utf8).
:- set_prolog_flag(encoding, utf8).
:- set_prolog_flag(optimise, true).
:- set_prolog_flag(stack_limit, 268_435_456).

% Each decision leaves a few dead facts. By default they are swept up so often that it costs 5%.
:- initialization(catch('$cgc_params'(_, _, _, 8, 2.0, 2.0), error(existence_error(_, _), _), true)).

:- use_module(vocabulary).
:- use_module(verdict).
:- use_module(rule_files).
:- use_module(rule_text).
:- use_module(guest_loading).
:- use_module(proof).
:- use_module(failures).
:- use_module(policy).
:- use_module(workflows, []).
:- use_module(repl).
:- autoload(exceptions, [induce_exceptions/2]).
