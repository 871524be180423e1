:- module(tables, [word_in/2, each_word/2]).
:- use_module(library(lists), [member/2]).

/** <module> Tables written as strings of words

A string such as "cat nl tac" reads better than a list of quoted atoms, and needs no escaping.
*/

%!  word_in(+Words:string, ?Word:atom) is nondet.

word_in(Words, Word) :-
    split_string(Words, " \n", " \n", Strings),
    (   atom(Word)
    ->  atom_string(Word, String),
        memberchk(String, Strings)
    ;   member(String, Strings),
        String \== "",
        atom_string(Word, String)
    ).

%!  each_word(+Clause, -Clauses) is semidet.
%   For term expansion. A clause whose first argument is a string of words stands for one clause for
%   each word, so that tables are indexed by it.

each_word(Clause, Clauses) :-
    ( Clause = (Head :- Body) -> Single = (One :- Body) ; Clause = Head, Single = One ),
    compound(Head),
    Head =.. [Name, Words|Rest],
    string(Words),
    One =.. [Name, Word|Rest],
    findall(Single, word_in(Words, Word), Clauses).
