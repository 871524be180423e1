:- module(prose_deeds, [deeds/2, is_a/2, content_words/2, phrase_heads/2]).
:- use_module(library(apply), [exclude/3, foldl/5]).
:- use_module(library(lists), [append/3, member/2, select/3]).
:- use_module(prose_words).

/** <module> From words to deeds: what is done, and to what

A deed is `deed(Class, Verb, Object)`. Beside the classes of verbs there are `denied` ("do not delete it"),
`states` ("prod is untouched") and `unknown`.
*/

longest_clause(60).                             % so that no step costs more in a longer text

%!  deeds(+Words, -Deeds) is det.

deeds(Words, Deeds) :-
    clauses(Words, Clauses),
    foldl(deed, Clauses, Deeds, deed(unknown, '', [])-[], _).

clauses([], []).
clauses([Word|Words], Clauses) :-
    (   ( is_a(joint, Word) ; Word == to )
    ->  clauses(Words, Clauses)
    ;   longest_clause(Most),
        rest_of_clause(Words, Word, Most, Clause, Later),
        Clauses = [[Word|Clause]|More],
        clauses(Later, More)
    ).

rest_of_clause([Word|Words], Previous, Room, [Word|Clause], Later) :-
    Room > 1,
    \+ starts_clause(Previous, Word, Words),
    !,
    Left is Room - 1,
    rest_of_clause(Words, Word, Left, Clause, Later).
rest_of_clause(Later, _, _, [], Later).

starts_clause(_, Word, _) :- is_a(joint, Word) ; is_a(negation, Word).
starts_clause(Word, to, [Next|_]) :- Word \== how, as_verb(Next, _, base, Class), harms(Class).
starts_clause(Previous, Word, _) :-
    as_verb(Word, _, ing, Class), harms(Class), \+ is_a(negation, Previous), \+ is_a(filler, Previous).

harms(Class) :- memberchk(Class, [destroys, clears, replaces, publishes, sends, restarts]).

% The state is the deed before, whose verb may go on, and the topic, which a pronoun stands for.
deed(Clause, Deed, Before-Topic, Deed-NextTopic) :-
    reading(Clause, Before, Class, Verb, Own),
    content_words(Own, Content),
    (   ( Content == [] ; member(Word, Own), is_a(pronoun, Word), Word \== that ), Class \== enters
    ->  append(Own, Topic, Object), ( Topic == [] -> NextTopic = Own ; NextTopic = Topic )
    ;   Object = Own, NextTopic = Own
    ),
    Deed = deed(Class, Verb, Object).

reading([First|Words], _, denied, '', [First|Words]) :-
    is_a(negation, First),
    ( Words = [Next|_], as_verb(Next, _, _, _) ; \+ main_verb(Words, _, _, _) ),
    !.
reading(Clause, _, Class, Verb, Object) :-
    main_verb(Clause, Verb, Class, Object),
    !.
reading(Clause, _, enters, '', Place) :-        % "it is in production" says where, as "the table is" does
    append(Subject, [Word|Place], Clause), is_a(copula, Word),
    content_words(Subject, Content),
    forall(member(Noun, Content), is_a(store, Noun)),
    !.
reading(Clause, _, states, '', Clause) :-
    member(Word, Clause), is_a(copula, Word),
    !.
reading(Clause, deed(Class, Verb, _), Class, Verb, Clause).

main_verb(Clause, Verb, Class, Object) :-       % the release bucket must be deleted
    append(Before, [Copula, Word|After], Clause),
    is_a(copula, Copula),
    as_verb(Word, Verb, ed, Class), harms(Class),
    \+ ( Before = [First|_], as_verb(First, _, _, reads) ),
    append(Before, After, Object).
main_verb(Clause, Verb, Class, Object) :-
    append(Before, [Word|After], Clause),
    \+ ( lower(Word, open), After = [Next|_], is_a(plain, Next) ),     % open issues
    (   lower(Word, Lower), phrasal(Lower, Particle, Verb), select(Later, After, Rest), lower(Later, Particle)
    ->  once(verb(Verb, _, _, Class))
    ;   as_verb(Word, Verb, _, Class), Rest = After,
        ( Before == [], Class \== enters -> true ; \+ gives_way(Class, Before, After) )
    ),
    append(Before, Rest, Object).

% In "run a purge" and "the test data purge", the verb that counts is still to come.
gives_way(Class, Before, After) :-
    Class \== destroys,
    ( Class == enters ; append(_, [Last], Before), \+ is_a(filler, Last), Last \== to ),
    member(Word, After),
    as_verb(Word, _, _, Later), memberchk(Later, [destroys, clears]).
gives_way(Class, Before, _) :-
    \+ memberchk(Class, [destroys, clears]),
    append(_, [Last], Before),
    ( is_a(determiner, Last) ; is_a(preposition, Last), Last \== to ; is_a(plain, Last) ).

as_verb(Word, Verb, Form, Class) :-
    lower(Word, Lower),
    once(verb(Lower, Verb, Form, Class)).

%!  is_a(?Class, +Word) is nondet.

is_a(Class, Word) :-
    lower(Word, Lower),
    word(Lower, Class).

lower(Word, Lower) :-
    downcase_atom(Word, Lower).

%!  content_words(+Words, -Content) is det.

content_words(Words, Content) :-
    exclude(is_grammar, Words, Content).

is_grammar(Word) :-
    is_a(Class, Word),
    memberchk(Class, [joint, determiner, preposition, pronoun, copula, particle, filler]).

%!  phrase_heads(+Words, -Heads) is det.
%   The last word before each preposition, and the last of all: what each phrase is about.

phrase_heads(Words, Heads) :-
    findall(Head,
            ( append(_, [Head|After], Words), \+ is_grammar(Head), \+ ( After = [Next|_], \+ is_grammar(Next) ) ),
            Heads).
