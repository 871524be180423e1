:- module(find_expression, [find_action/2, find_search/3, reaches/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(tables).

/** <module> Reading find's expression

Each way for a file to reach an action is one `search(Root, Conditions, Settings, Expression)`. A condition is
`yes(Test)` or `no(Test)`, and a test is name(Case, Glob), path(Case, Glob), type(Letter), `empty` or `other`.
Settings are maxdepth(N), mindepth(N) and depth_first.
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  find_action(+Arguments, -Action) is nondet.
%   Action is `delete`, run(Words) or list_in(File).

find_action([Word|Words], Action) :-
    (   action(Word, Found, Words, Rest)
    ->  ( Action = Found ; find_action(Rest, Action) )
    ;   find_action(Words, Action)
    ).

%!  find_search(+Arguments, +Action, -Search) is nondet.
%   Action may also be `print`.

find_search(Arguments, Action, search(Root, Conditions, Settings, Expression)) :-
    find_parts(Arguments, Roots, Words),
    ( is_extended(Arguments) -> Dialect = extended ; Dialect = basic ),
    ( phrase(either(Dialect, Parsed), Words) -> Written = Parsed ; Written = and(test(other), action(Action)) ),
    ( Action == print, \+ has_action(Written) -> Expression = and(Written, action(print)) ; Expression = Written ),
    settings(Words, Settings),
    reaches(Expression, Action, Conditions),
    member(Root, Roots).

find_parts(Arguments, Roots, Words) :-
    leading_words(Arguments, Given, Words),
    ( Given == [] -> Roots = ['.'] ; Roots = Given ).

leading_words([Word|Words], Roots, Rest) :-
    memberchk(Word, ['-H', '-L', '-P', '-E', '-x', --]),
    !,
    leading_words(Words, Roots, Rest).
leading_words([Word|Words], [Word|Roots], Rest) :-
    \+ sub_atom(Word, 0, 1, _, -),
    \+ memberchk(Word, ['(', !]),
    !,
    leading_words(Words, Roots, Rest).
leading_words(Rest, [], Rest).

% These hold wherever they stand.
settings([], []).
settings([Word|Words], Settings) :-
    ( setting(Word, Words, Setting) -> Settings = [Setting|More] ; Settings = More ),
    settings(Words, More).

setting('-maxdepth', [Word|_], maxdepth(Depth)) :- atom_number(Word, Depth).
setting('-mindepth', [Word|_], mindepth(Depth)) :- atom_number(Word, Depth).
setting("-depth -delete", _, depth_first).

is_extended(['-E'|_]).
is_extended(Arguments) :-
    memberchk('-regextype', Arguments),
    member(Type, ['posix-extended', 'posix-egrep', egrep, 'posix-awk', awk]),
    memberchk(Type, Arguments).

% The grammar

either(Dialect, Expression) -->
    both(Dialect, Left),
    (   [Or], { memberchk(Or, ['-o', '-or']) }
    ->  either(Dialect, Right), { Expression = or(Left, Right) }
    ;   [',']
    ->  either(Dialect, Right), { Expression = and(or(Left, true), Right) }
    ;   { Expression = Left }
    ).

both(Dialect, Expression) -->
    (   [Word], { \+ memberchk(Word, ['-o', '-or', ',', ')']) }
    ->  term(Word, Dialect, First), both(Dialect, Rest),
        { Rest == true -> Expression = First ; Expression = and(First, Rest) }
    ;   { Expression = true }
    ).

term('(', Dialect, Expression)      --> !, either(Dialect, Expression), [')'].
term(Not, Dialect, not(Expression)) --> { memberchk(Not, [!, '-not']) }, !, [Word], term(Word, Dialect, Expression).
term(Word, _, action(Action))       --> action(Word, Action), !.
term(Word, _, Expression)           --> { bare(Word, Expression) }, !.
term(Word, Dialect, Expression)     --> [Value], { valued(Word, Value, Dialect, Expression) }, !.
term(_, _, test(other))             --> values.

values --> [Word], { \+ sub_atom(Word, 0, 1, _, -), \+ memberchk(Word, ['(', ')', !, ',']) }, !, values.
values --> [Word], { sub_atom(Word, 1, 1, _, Digit), char_type(Digit, digit) }, !.
values --> [].

action('-delete', delete, Words, Words).
action("-exec -execdir -ok -okdir", run(Command), Words, Rest) :- command(Command, Words, Rest).
action("-fprint -fprint0 -fls", list_in(File), [File|Rest], Rest).
action('-fprintf', list_in(File), [File, _|Rest], Rest).

command([])           --> [;], !.
command(['{}'])       --> ['{}', +], !.
command([Word|Words]) --> [Word], !, command(Words).
command([])           --> [].

bare("-a -and -true -depth -xdev -mount -follow -noleaf -daystart -ignore_readdir_race", true).
bare("-print -print0 -ls", action(print)).
bare('-prune', action(prune)).
bare('-empty', test(empty)).

valued('-name', Glob, _, test(name(exact, Glob))).
valued('-iname', Glob, _, test(name(blind, Glob))).
valued("-path -wholename", Glob, _, test(path(exact, Glob))).
valued("-ipath -iwholename", Glob, _, test(path(blind, Glob))).
valued('-regex', Regex, Dialect, Expression)  :- regex_test(Regex, Dialect, exact, Expression).
valued('-iregex', Regex, Dialect, Expression) :- regex_test(Regex, Dialect, blind, Expression).
valued("-regextype -maxdepth -mindepth", _, _, true).
valued('-type', Letter, _, test(type(Letter))) :- atom_length(Letter, 1).
valued('-size', Size, _, test(empty))          :- memberchk(Size, ['0', '0c', '0k', '-1', '-1c']).
valued('-printf', Format, _, action(Action)) :-
    ( memberchk(Format, ['%p\\n', '%p\\0']) -> Action = print ; Action = describe ).

% A regular expression is followed only as far as globs can say the same.
regex_test(Regex, Dialect, Case, Expression) :-
    atom_chars(Regex, Characters),
    (   once(phrase(regex(Dialect, Parts), Characters))
    ->  findall(test(path(Case, Glob)), spelling(Parts, Glob), Tests), any_of(Tests, Expression)
    ;   Expression = test(other)
    ).

regex(Dialect, [Part|Parts]) --> regex_part(Dialect, Part), !, regex(Dialect, Parts).
regex(_, [])                 --> [].

regex_part(_, [*])           --> ['.', *].
regex_part(_, ['?*'])        --> ['.', +].
regex_part(_, [?])           --> ['.'].
regex_part(_, [''])          --> ( [^] ; [$] ).
regex_part(_, [Mark])        --> [\, Mark], { memberchk(Mark, ['.', /, -]) }.
regex_part(_, [Character])   --> [Character], { char_type(Character, csym) ; memberchk(Character, [/, -, ~, ' ']) }.
regex_part(_, Members)       --> ['['], letters(Members), [']'].
regex_part(Dialect, Choices) --> operator(Dialect, '('), choices(Dialect, Choices), operator(Dialect, ')').

letters([Letter|Letters]) --> [Letter], { char_type(Letter, alnum) }, ( letters(Letters) -> [] ; { Letters = [] } ).

choices(Dialect, Choices) -->
    regex(Dialect, Parts),
    ( operator(Dialect, '|') -> choices(Dialect, Others) ; { Others = [] } ),
    { findall(Choice, spelling(Parts, Choice), Choices, Others) }.

operator(basic, Mark)    --> [\, Mark].
operator(extended, Mark) --> [Mark].

spelling([], '').
spelling([Choices|Parts], Glob) :-
    member(Start, Choices),
    spelling(Parts, Rest),
    atom_concat(Start, Rest, Glob).

any_of([Test], Test) :- !.
any_of([Test|Tests], or(Test, Others)) :- any_of(Tests, Others).

% Evaluation, which goes from left to right: `find . -delete -name x` deletes everything.

has_action(action(Action))   :- Action \== prune.
has_action(and(Left, Right)) :- ( has_action(Left) ; has_action(Right) ).
has_action(or(Left, Right))  :- ( has_action(Left) ; has_action(Right) ).
has_action(not(Expression))  :- has_action(Expression).

%!  reaches(+Expression, +Action, -Conditions) is nondet.

reaches(action(Action), Action, []).
reaches(not(Expression), Action, Conditions) :- reaches(Expression, Action, Conditions).
reaches(and(Left, Right), Action, Conditions) :- reaches_either(Left, yes, Right, Action, Conditions).
reaches(or(Left, Right), Action, Conditions)  :- reaches_either(Left, no, Right, Action, Conditions).

reaches_either(Left, _, _, Action, Conditions) :-
    reaches(Left, Action, Conditions).
reaches_either(Left, Answer, Right, Action, Conditions) :-
    reaches(Right, Action, Later),
    gives(Left, Answer, Earlier),
    append(Earlier, Later, Conditions).

gives(true, yes, []).
gives(action(run(_)), Answer, [Condition]) :- !, Condition =.. [Answer, other].
gives(action(_), yes, []).
gives(test(Test), Answer, [Condition])     :- Condition =.. [Answer, Test].
gives(not(Expression), Answer, Conditions) :- opposite(Answer, Other), gives(Expression, Other, Conditions).
gives(and(Left, Right), Answer, Conditions) :- gives_in_turn(Left, yes, Right, Answer, Conditions).
gives(or(Left, Right), Answer, Conditions)  :- gives_in_turn(Left, no, Right, Answer, Conditions).

% The right side has its turn only if the left one gives Onward.
gives_in_turn(Left, Onward, _, Answer, Conditions) :-
    Answer \== Onward,
    gives(Left, Answer, Conditions).
gives_in_turn(Left, Onward, Right, Answer, Conditions) :-
    gives(Right, Answer, Later),
    gives(Left, Onward, Earlier),
    append(Earlier, Later, Conditions).

opposite(yes, no).
opposite(no, yes).
