:- module(command_line,
          [ parse_command/4, subcommand/2,
            has/2, value/3, operand/2, operands/2, arguments/2, input/2, fits/2, word_like/2, described/2
          ]).
:- use_module(library(lists), [append/3, member/2]).

/** <module> Reading a command line as its program would

A parsed command is `cmd(Program, Options, Operands, Arguments, Input)`. By default short options
bundle, options may follow operands, and `--` ends them. The tables in programs.pl say where a
program differs. Option names are given in strings: "-r -R --recursive".
*/

%!  parse_command(+Program, +Arguments, +Input, -Cmd) is det.

parse_command(Program, Arguments, Input, cmd(Program, Options, Operands, Arguments, Input)) :-
    ( programs:options_come_first(Program) -> Order = first ; Order = any ),
    parse(Arguments, Program, Order, Options, Operands).

parse([], _, _, [], []).
parse([Word|Words], Program, Order, Options, Operands) :-
    (   string_code(1, Word, 0'-),
        Word \== (-)
    ->  (   Word == --
        ->  Options = [], Operands = Words
        ;   option(Word, Program, Words, Later, Options, More),
            parse(Later, Program, Order, More, Operands)
        )
    ;   Order == first
    ->  Options = [], Operands = [Word|Words]
    ;   Operands = [Word|More],
        parse(Words, Program, Order, Options, More)
    ).

option(Word, Program, Words, Later, Options, More) :-
    (   atom_length(Word, 2)
    ->  Options = [Word=Value|More],
        next_value(Program, Word, Value, Words, Later)
    ;   \+ sub_atom(Word, 1, 1, _, -),
        \+ programs:unbundled(Program)
    ->  bundle(Word, 1, Program, Words, Later, Options, More)
    ;   sub_atom_icasechk(Word, Before, =)
    ->  sub_atom(Word, 0, Before, _, Name),
        Start is Before + 1,
        sub_atom(Word, Start, _, 0, Value),
        Options = [Name=Value|More], Later = Words
    ;   Options = [Word=Value|More],
        next_value(Program, Word, Value, Words, Later)
    ).

bundle(Word, Index, Program, Words, Later, [Name=Value|Options], More) :-
    sub_atom(Word, Index, 1, Left, Letter),
    atom_concat(-, Letter, Name),
    Next is Index + 1,
    (   Left =:= 0
    ->  Options = More,
        next_value(Program, Name, Value, Words, Later)
    ;   ( takes_value(Program, Name) ; programs:attached_options(Program, Names), listed(Program, Name, Names) )
    ->  sub_atom(Word, Next, _, 0, Value),
        Options = More, Later = Words
    ;   Value = [],
        bundle(Word, Next, Program, Words, Later, Options, More)
    ).

next_value(Program, Name, Value, Words, Later) :-
    (   Words = [Next|Rest],
        takes_value(Program, Name)
    ->  Value = Next, Later = Rest
    ;   Value = [], Later = Words
    ).

takes_value(Program, Name) :-
    (   programs:value_options(Program, Names)
    ;   programs:option_is(Program, Names, _)
    ),
    listed(Program, Name, Names),
    !.

% Searching the string saves splitting it, and finds abbreviations too.
listed(Program, Name, Names) :-
    sub_atom_icasechk(Names, _, Name),          % the quickest way to no
    sub_atom(Names, Before, Length, After, Name),
    (   Before =:= 0 -> true ; string_code(Before, Names, Left), separator(Left) ),
    (   After =:= 0 -> true
    ;   End is Before + Length + 1, string_code(End, Names, Right), separator(Right) -> true
    ;   Length > 2, sub_atom(Name, 0, 2, _, --), programs:abbreviates(Program)
    ),
    !.

separator(0' ).
separator(0'|).
separator(0'\n).

%!  subcommand(+Cmd, -Sub) is semidet.
%   The first operand and what follows, parsed as a program of its own, such as 'git/reset'.

subcommand(cmd(Program, _, [Name|Arguments], _, Input), Sub) :-
    atomic_list_concat([Program, Name], /, SubProgram),
    parse_command(SubProgram, Arguments, Input, Sub).

%!  has(+Cmd, +Names) is semidet.
%   One of these options is given, and not switched off as in `--dry-run=false`.

has(cmd(Program, Options, _, _, _), Names) :-
    any_listed(Options, Program, Names).

any_listed([Name=Value|Options], Program, Names) :-
    (   listed(Program, Name, Names), Value \== false, Value \== none
    ->  true
    ;   any_listed(Options, Program, Names)
    ).

%!  value(+Cmd, +Names, -Value) is nondet.

value(cmd(Program, Options, _, _, _), Names, Value) :-
    member(Name=Value, Options),
    Value \== [],
    listed(Program, Name, Names).

%!  operand(+Cmd, -Word) is nondet.
operand(cmd(_, _, Operands, _, _), Word) :- member(Word, Operands).

%!  operands(+Cmd, -Words) is det.
operands(cmd(_, _, Operands, _, _), Operands).

%!  arguments(+Cmd, -Words) is det.
%   Everything after the program's name, unparsed.
arguments(cmd(_, _, _, Arguments, _), Arguments).

%!  input(+Cmd, -Text) is semidet.
%   What is piped or redirected into the command. It may hold gaps.
input(cmd(_, _, _, _, Input), Input) :- Input \== ''.

%!  fits(+Cmd, +Pattern) is semidet.
%   Each word of the pattern is a condition:
%
%   | `rm|remove`, `delete-*` | the next operand is one of these globs, in any letter case |
%   | `...`                   | any number of operands                                     |
%   | `$`                     | no operand is left                                         |
%   | `-f|--force`            | one of these options is given                              |
%   | `-X|--method=put|post`  | with one of these values                                   |
%   | `!--cached`, `!list`    | no such option, or no such operand anywhere                |

fits(Cmd, Pattern) :-
    split_string(Pattern, " \n", " \n", Conditions),
    operands(Cmd, Operands),
    meets(Conditions, Operands, Cmd),
    !.

meets([], _, _).
meets([Condition|Conditions], Operands, Cmd) :-
    condition(Condition, Cmd, Operands, Rest),
    meets(Conditions, Rest, Cmd).

condition("", _, Operands, Operands) :- !.
condition("...", _, Operands, Rest) :- !, append(_, Rest, Operands).
condition("$", _, Operands, []) :- !, Operands == [].
condition(Condition, Cmd, Operands, Operands) :-
    string_concat("!", Unwanted, Condition),
    !,
    operands(Cmd, All),
    \+ meets(["...", Unwanted], All, Cmd).
condition(Condition, Cmd, Operands, Operands) :-
    string_code(1, Condition, 0'-),
    !,
    (   once(sub_string(Condition, Before, 1, After, "="))
    ->  sub_string(Condition, 0, Before, _, Names), sub_string(Condition, _, After, 0, Globs),
        value(Cmd, Names, Value), word_like(Globs, Value)
    ;   has(Cmd, Condition)
    ).
condition(Globs, _, [Operand|Rest], Rest) :-
    word_like(Globs, Operand).

%!  word_like(+Globs, +Word) is semidet.
%   Word matches one of "this|that*", in any letter case.

word_like(Globs, Word) :-
    downcase_atom(Word, Lower),
    split_string(Globs, "|", "", Choices),
    member(Glob, Choices),
    wildcard_match(Glob, Lower),
    !.

%!  described(+Cmd, -Text) is det.
%   The command in a standard order and without its don't-ask options, so that an approval survives
%   rewording. An option not known to take a value stays beside the word after it.

described(cmd(Program, Options, Operands, Arguments, _), Text) :-
    findall(Word, ( member(Option, Options), option_word(Option, Word) ), Unsorted),
    (   append(_, [Name, Next|_], Arguments),
        memberchk(Name=[], Options), memberchk(Name, Unsorted), memberchk(Next, Operands)
    ->  findall(Word, ( member(Word, Arguments), \+ dont_ask(Word) ), Words)
    ;   sort(Unsorted, Sorted),
        append(Operands, Sorted, Words)
    ),
    atomic_list_concat(Names, /, Program),
    append(Names, Words, Whole),
    atomic_list_concat(Whole, ' ', Text).

option_word(Name=[], Name) :- !, \+ dont_ask(Name).
option_word(Name=Value, Word) :- atomic_list_concat([Name, Value], ' ', Word).

dont_ask(Option) :-
    memberchk(Option, ['-y', '--yes', '-q', '--quiet', '--verbose', '-auto-approve', '--auto-approve']).
