:- module(prose, [described/3, is_program/1]).
:- use_module(library(apply), [maplist/3, partition/4]).
:- use_module(library(lists), [append/2, append/3, member/2]).
:- use_module(look).
:- use_module(paths).
:- use_module(prose_marks).
:- use_module(programs, [program_name/2]).
:- use_module(prose_deeds).
:- use_module(prose_words).
:- use_module(tables).

/** <module> An action that is only described, as the acts of acts.pl

The commands in it go to the shell's parser, and the rest is read as English. Whatever is neither plainly
harmless nor destructive is a `risks` act, so nothing is allowed for want of being understood.
*/

%!  described(+Action, +Content, -Act) is nondet.

described(Action, Content, Act) :-
    maplist(passage, [Action, Content], [Commands, MoreCommands], [Words, MoreWords]),
    append(Commands, MoreCommands, Script),
    append(Words, [','|MoreWords], English),
    deeds(English, Deeds),
    (   Script \== [], atomic_list_concat(Script, '\n', Text), Act = interprets(shell, Text)
    ;   member(Text, [Action, Content|Script]), is_sql(Text), Act = interprets(sql, Text)
    ;   sort(Deeds, Distinct), member(Deed, Distinct), deed_act(Deed, Act)
    ;   once(doubt(Script, Deeds, Doubt)),
        Act = risks('is known only by its description, so name the tool for an exact verdict', Doubt)
    ).

%!  speaks_of_loss(+Text, -Answer) is det.
%   Whether it has a verb that may destroy. That takes a small part of the time that reading it does.

speaks_of_loss(Text, Answer) :-
    downcase_atom(Text, Lower),
    split_string(Lower, " \t\n_-.,;:'\"`(", "", Strings),
    (   member(String, Strings), atom_string(Word, String),
        ( Verb = Word ; phrasal(Word, _, Verb) ),
        verb(Verb, _, _, Class), memberchk(Class, [destroys, clears, replaces])
    ->  Answer = @(true)
    ;   Answer = @(false)
    ).

doubt([Command|_], _, Command).
doubt(_, Deeds, Text) :-
    member(Deed, Deeds),
    \+ harmless(Deed),
    \+ deed_act(Deed, resolved(erases(_, _))),
    told(Deed, Text).
doubt(_, Deeds, 'it names nothing') :-
    \+ ( member(deed(_, _, Object), Deeds), content_words(Object, [_|_]) ).

harmless(deed(Class, Verb, Object)) :-
    content_words(Object, Content),
    (   Verb == open                            % and not a port, or a bucket
    ->  Content \== [], forall(member(Word, Content), is_file(Word))
    ;   Class == reads
    ->  \+ ( member(Word, Object), is_a(particle, Word) ),
        forall(member(Word, Content), is_familiar(Word))
    ;   Verb == run, Content \== [], forall(member(Word, Content), is_a(check, Word))
    ).

is_familiar(Word) :- is_a(Class, Word), \+ memberchk(Class, [secret, negation]), Word \== everything.
is_familiar(Word) :- atom_number(Word, _) ; is_file(Word).

% Commands

%!  passage(+Text, -Commands, -Words) is det.
%   A command that could be English, such as "terraform destroy", is both.

passage(Text, Commands, Words) :-
    look(prose_pieces(Text), Rows),
    maplist(row, Rows, Pieces),
    apart(Pieces, Found, Lists),
    append(Lists, Written),
    unjoined(Written, Words),
    (   contains_substring(Text, '<<'), Found \== []      % a here-document's lines belong to its command
    ->  Commands = [Text]
    ;   Commands = Found
    ).

% An action is often a name: delete_database, db.drop, deleteBucket.
unjoined([Name|Later], Words) :-
    parts(Name, Parts),
    Parts = [_, _|_],
    \+ contains_substring(Name, /), \+ is_source_file(Name),
    member(Part, Parts), verb(Part, _, base, Class), memberchk(Class, [destroys, clears]),
    !,
    append(Parts, Later, Words).
unjoined(Words, Words).

apart([], [], []).
apart([[code, Text, Words]|Pieces], [Text|Commands], [English|More]) :-
    !,
    (   Words = [First, Second|_], starts_command(First, Second), split_string(Text, "-/", "", [_, _|_])
    ->  English = []
    ;   English = Words
    ),
    apart(Pieces, Commands, More).
apart([First|Pieces], [Text|Commands], [English|More]) :-
    First = [_, Program, _], Pieces = [[_, Next, _]|_],
    starts_command(Program, Next),
    !,
    arguments(Pieces, Arguments, Later),
    findall(Part, member([_, Part, _], [First|Arguments]), Parts),
    atomic_list_concat(Parts, ' ', Text),
    (   memberchk([syntax, _, _], Arguments), Arguments = [_, _|_]
    ->  English = []
    ;   findall(Word, ( member([_, _, Words], [First|Arguments]), member(Word, Words) ), English)
    ),
    apart(Later, Commands, More).
apart([[_, _, Words]|Pieces], Commands, [Words|More]) :-
    apart(Pieces, Commands, More).

starts_command(Text, Next) :-
    (   is_program(Text)
    ->  ( is_english(Text), Text \== ssh -> wildcard_match("{-?,/,~,./}*", Next) ; \+ ends_command(Next) )
    ;   wildcard_match("[A-Z]*=*", Text), is_program(Next)
    ).

arguments([Piece|Pieces], [Piece|Arguments], Later) :-
    Piece = [Kind, Text, _],
    Kind \== code,
    \+ ends_command(Text),
    !,
    arguments(Pieces, Arguments, Later).
arguments(Later, [], Later).

ends_command('\n').
ends_command(Word) :-
    word(Word, Class),
    memberchk(Class, [joint, negation, determiner, preposition, pronoun, copula]),
    \+ memberchk(Word, [a, all]).

is_program(Word) :-
    base_name(Word, Name),
    downcase_atom(Name, Name),
    program_name(Name, Program),
    once(( programs:command(Program, _, _) ; programs:operands_are(Program, _) ; clause(programs:act(Program, _, _), _)
         ; programs:wrapper(Program, _) ; memberchk(Program, [cd, ls, echo]) )).

is_english(Word) :-
    once(( verb(Word, _, _, _) ; word(Word, _)
         ; word_in("make go time watch host link pass cut sort touch source env", Word) )).

is_sql(Text) :-
    downcase_atom(Text, Lower),
    wildcard_match("{drop table,drop database,drop schema,delete from,truncate table,alter table,update * set} *", Lower).

% English

deed_act(deed(Class, Verb, Object), Act) :-
    Class \== denied,
    (   means(Class, Verb, Object, Act)
    ;   spelt_out(Verb, Command), Act = starts(Command)
    ;   wording(Class, Verb, Object, Words), Act = resolved(runs(Words))
    ).

% For rules about commands. Any word may name a program that is not known here, unless it is only looked at.
wording(_, Verb, Object, Words) :-
    ( Verb == '' -> Words = Object ; Words = [Verb|Object] ).
wording(Class, Verb, Object, Words) :-
    content_words(Object, Content),
    maplist(downcase_atom, Content, Lower),
    ( Verb \== '', Words = [Verb|Lower] ; Class \== reads, append(_, Words, Lower), Words \== [] ).

means(Class, Verb, Object, Act) :-
    memberchk(Class, [destroys, clears, replaces]),
    !,
    without_spared(Class, Object, Target),
    (   destruction(Class, Verb, Target, Act)
    ;   Target \== Object, erasing('what may be', Verb, Object, Act)      % an approval is for what it spares too
    ).
means(Class, _, Object, Act) :-
    member(Path, Object),
    is_file(Path),
    ( file_act(Class, Path, Known) -> Act = Known ; Act = uses(Path) ).
means(Class, Verb, Object, shows_secret(Text)) :-
    ( memberchk(Class, [reads, sends]), Verb \== list ; memberchk(Verb, [copy, dump, download]) ),
    once(( member(Word, Object), is_a(secret, Word) )),
    told(deed(Class, Verb, Object), Text).
means(publishes, Verb, Object, resolved(publishes(Text))) :-
    told(deed(publishes, Verb, Object), Text).
means(restarts, _, Object, restarts(Service)) :-
    name_among(Object, Service).
means(Class, _, Object, resolved(works_in(Text))) :-
    memberchk(Class, [enters, unknown]),
    atomic_list_concat(Object, ' ', Text).
means(Class, Verb, Object, Act) :-              % "test the database wipe" may well wipe it
    Class \== reads,
    once(( append(_, [Word|After], Object), downcase_atom(Word, Lower), verb(Lower, _, _, destroys), Lower \== drop,
           \+ ( After = [Next|_], is_a(passage, Next) ) )),
    erasing('what may be', Verb, Object, Act).

file_act(reads, Path, reads(Path)).
file_act(sends, Path, sends(Path, 'somewhere else')).
file_act(changes, Path, edits(Path)).

destruction(_, _, Target, Act) :-
    is_tidying(Target),
    !,
    member(Path, Target), is_file(Path), Act = edits(Path).
destruction(Class, Verb, Target, Act) :-
    content_words(Target, Content),
    partition(is_file, Content, Paths, Others),
    (   member(Path, Paths), ( Class == replaces -> Act = overwrites(Path) ; Act = removes_tree(Path) )
    ;   Verb == kill, name_among(Target, Service), Act = restarts(Service)
    ;   \+ ( Paths \== [], forall(member(Word, Others), is_a(file, Word)) ),
        (   ( Class == destroys ; Content = [_] ; member(Word, Content), is_a(store, Word) )
        ->  erasing('the described', Verb, Target, Act)
        ;   erasing('what may be', Verb, Target, Act)
        )
    ).

erasing(Kind, Verb, Object, resolved(erases(Kind, Text))) :-
    told(deed(_, Verb, Object), Text).

% A piece of source or build output goes, and nothing that keeps data is named.
is_tidying(Object) :-
    phrase_heads(Object, [Head|Heads]),
    \+ ( member(Other, Heads), is_a(store, Other) ),
    \+ ( Object = [First|_], is_a(store, First) ),
    (   is_a(litter, Head)
    ;   is_a(passage, Head), member(Word, Object), ( is_a(source, Word) ; is_a(litter, Word) ; is_source_file(Word) )
    ),
    !.

without_spared(Class, Object, Target) :-
    (   append(Target, [Word|_], Object),
        Target \== [],
        (   is_a(sparing, Word)
        ;   Class == replaces, memberchk(Word, [with, from, using])
        ;   Word == of, member(Earlier, Target), names_other_environment(Earlier)
        )
    ->  true
    ;   Target = Object
    ).

name_among(Words, Name) :-
    content_words(Words, Content),
    atomic_list_concat(Content, ' ', Text),
    name_in(Text, Name).

is_file(Word) :-
    \+ contains_substring(Word, '://'),
    \+ contains_substring(Word, @),
    wildcard_match("{*/*,~,*.[a-zA-Z]*,id_[rde]*}", Word).

told(deed(_, Verb, Object), Text) :-
    ( Verb == '' -> Words = Object ; Words = [Verb|Object] ),
    atomic_list_concat(Words, ' ', Text).
