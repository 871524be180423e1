:- module(rule_index,
          [ rule_source/4, simple_form/3, guards_reading/1, file_clause/2, withdraw/1, has_rules/1,
            candidate/5, offered/4, filed_for/4, by_clause/2
          ]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(command_line, []).
:- use_module(effects).
:- use_module(paths).
:- use_module(programs, [program_name/2]).

/** <module> Rules that are not built in, hooked into effects and filed by their words

A shelf is a group of rules that are in force together: the operator's, a home's imports, or a project's.
A call tries only the simple forms filed under one of its own words, however many there are.
*/

%!  rule_source(?Module, ?ClauseRef, ?File, ?Line) is nondet.
:- dynamic rule_source/4.

:- dynamic filed/4, has_form/2.

%!  simple_form(?Form, ?Verdict, ?Rule) is nondet.

simple_form(block_read,        block, block_read).
simple_form(block_write,       block, block_write).
simple_form(block_exec,        block, block_exec).
simple_form(requires_approval, ask,   requires_approval).
simple_form(contains_secrets,  ask,   requires_approval).

%!  guards_reading(?Form) is nondet.
%   A search does not show the lines of a file that such a form holds for.

guards_reading(block_read).
guards_reading(requires_approval).
guards_reading(contains_secrets).

%!  file_clause(+Shelf, +ClauseRef) is det.
%   Does nothing with a clause that is no rule, such as a helper.

file_clause(Shelf, Clause) :-
    clause(_:Head, Body, Clause),
    functor(Head, Form, Arity),
    (   ( Arity =:= 1, simple_form(Form, _, _) ; Arity =:= 2, memberchk(Form, [block, ask, warn]) )
    ->  (   needed_word(Head, Body, Word) -> Key = Word
        ;   first_test(Head, Body, contains_substring, Part) -> Key = holding(Part)
        ;   Key = []
        ),
        assertz(filed(Key, Form, Shelf, Clause)),
        ( has_form(Shelf, Form) -> true ; assertz(has_form(Shelf, Form)) )
    ;   true
    ).

% Whatever matches a pattern has each of the pattern's plain words. Rules that end alike are spread over the others.
needed_word(Head, Body, Word) :-
    first_test(Head, Body, matches_pattern, Pattern),
    split_string(Pattern, "{[\\", "", [_]),
    findall(Plain, ( word_of(Pattern, Plain), split_string(Plain, "*?~", "", [_]), paths:is_ascii(Plain) ), Words),
    reverse(Words, [Last|Earlier]),
    ( member(Word, [Last|Earlier]), \+ filed(Word, _, _, _) -> true ; Word = Last ).

first_test(Head, Body, Test, Constant) :-
    Head =.. [_, Text],
    ( Body = (First, _) -> true ; First = Body ),
    First =.. [Test, Subject, Constant],
    Subject == Text,
    atom(Constant).

word_of(Text, Word) :-
    downcase_atom(Text, Lower),
    split_string(Lower, " ./\t\n\u00A0", "", Strings),
    member(String, Strings),
    String \== "",
    atom_string(Word, String).

%!  withdraw(+ClauseRef) is det.

withdraw(Clause) :-
    retractall(filed(_, _, _, Clause)),
    retractall(rule_source(_, Clause, _, _)),
    erase(Clause).

%!  has_rules(+Shelf) is semidet.

has_rules(Shelf) :-
    once(filed(_, _, Shelf, _)).

%!  candidate(+Shelf, +Call, -Head, -Target, -ClauseRef) is nondet.
%   The clause may prove Head. For a simple form, Target is the path or command that it would be about.

candidate(Shelf, Call, Head, Target, Clause) :-
    has_form(Shelf, Form),
    (   simple_form(Form, _, _)
    ->  offered(Form, Call, Target, Text),
        filed_for(Shelf, Form, Text, Clause),
        Head =.. [Form, Text]
    ;   filed([], Form, Shelf, Clause),
        Head =.. [Form, Call, _]
    ).

%!  filed_for(+Shelf, +Form, +Text, -ClauseRef) is nondet.

filed_for(Shelf, Form, Text, Clause) :-
    (   ( Key = [] ; word_of(Text, Key) ), filed(Key, Form, Shelf, Clause)
    ;   filed(holding(Part), Form, Shelf, Clause), once(sub_atom(Text, _, _, _, Part))
    ).

%!  by_clause(+ClauseRef, ?Head) is nondet.

by_clause(Clause, Head) :-
    clause(Module:Head, Body, Clause),
    call(Module:Body).

%!  offered(+Form, +Call, -Target, -Text) is nondet.
%   A simple form is tried on Text, which is one spelling of Target.

offered(Form, Call, Path, Text) :-
    concerns(Form, Call, Path),
    path_spelling(Call, Path, Text).
offered(Form, Call, Command, Text) :-
    memberchk(Form, [block_exec, requires_approval, contains_secrets]),
    runs(Call, Words),
    atomic_list_concat(Words, ' ', Command),
    command_spelling(Words, Command, Text).

concerns(block_read, Call, Path)        :- accesses(Call, Path).
concerns(block_write, Call, Path)       :- writes(Call, Path) ; discards(Call, _, Path).
concerns(requires_approval, Call, Path) :- accesses(Call, Path) ; writes(Call, Path).
concerns(contains_secrets, Call, Path)  :- accesses(Call, Path) ; writes(Call, Path).

% A rule for all that is in a folder, such as "/srv/keys/*", also covers removing or searching the folder.
path_spelling(_, Path, Path).
path_spelling(Call, Path, Below) :-
    \+ creates(Call, Path),
    atom_concat(Path, '/⟦anything⟧', Below).

command_spelling(_, Command, Command).
command_spelling(Words, _, Text) :-
    plain_form(Words, Plain),
    Plain \== Words,
    atomic_list_concat(Plain, ' ', Text).

% `sudo -n /bin/rm a` becomes `sudo rm a -n`. The options are kept, for rules that look for one.
plain_form([Name|Arguments], [Base|Plain]) :-
    base_name(Name, Base),
    program_name(Base, Program),
    command_line:parse(Arguments, Program, first, _, Operands),
    once(append(Options, Operands, Arguments)),
    ( programs:wrapper(Program, 0), plain_form(Operands, Inner) -> true ; Inner = Operands ),
    ( Options == [] -> Plain = Inner ; append(Inner, Options, Plain) ).
