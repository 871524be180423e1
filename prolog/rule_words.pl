:- module(rule_words, [with_words/2]).
:- use_module(library(lists), [append/3]).
:- use_module(library(occurs), [sub_term/2, sub_var/2]).
:- use_module(library(terms), [mapsubterms/3]).
:- use_module(paths).

/** <module> A command's words, as people write them in a rule

Every word is an atom, but Prolog reads `777` as a number and `-f` as a compound, and neither would ever match.
*/

%!  with_words(+Clause, -Meant) is det.

with_words((Head :- Body), (Head :- Meant)) :-
    ( runs_in(Body, _) -> mapsubterms(worded(Body), Body, Meant) ; Meant = Body ).

runs_in(Body, Words) :-
    sub_term(Goal, Body),
    subsumes_term(runs(_, _), Goal),
    arg(2, Goal, Words).

worded(_, Goal, runs(Call, Words)) :-
    subsumes_term(runs(_, _), Goal),
    Goal = runs(Call, Given),
    (   atom(Given)                             % its leading words, as in a pattern
    ->  words(Given, Leading), append(Leading, _, Words)
    ;   each_word(Given, Words)
    ).
worded(Body, Goal, Meant) :-
    compound(Goal),
    compound_name_arguments(Goal, Test, [Given, List]),
    memberchk(Test, [member, memberchk]),
    var(List),
    runs_in(Body, Words), sub_var(List, Words),
    word(Given, Word),
    Meant =.. [Test, Word, List].

each_word(Given, Words) :-
    (   nonvar(Given), Given = [First|Others]
    ->  word(First, Word), each_word(Others, More), Words = [Word|More]
    ;   Words = Given
    ).

word(Given, Word) :-
    (   number(Given)
    ->  format(atom(Word), '~w', [Given])
    ;   subsumes_term(-(_), Given), Given = -(Letters), atomic(Letters)
    ->  atom_concat(-, Letters, Word)
    ;   Word = Given
    ).
