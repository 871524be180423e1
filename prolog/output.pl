:- module(output, [spelled_out/2, comes_from/2, printed_by/3]).
:- use_module(library(lists), [member/2]).
:- use_module(command_line).
:- use_module(found).
:- use_module(look).
:- use_module(paths).
:- use_module(programs).

/** <module> What one command hands to another

A pipe or a substitution leaves a numbered gap, such as `⟦2:find⟧`, in a word or in a command's input.
The table output/3 says what a program prints:

| text(Text)      | exactly this                              |
| names(Word)     | the names of these paths; Word may glob   |
| found(Search)   | the names that find's search comes to     |
| contents(Word)  | what this file holds                      |
| input           | its input, or some lines of it            |
| decoded         | its input, decoded from base64            |
| changes(Words)  | git's uncommitted changes, or their files |
| repository_root | the root of the working copy              |
| download(Url)   | what a server sends                       |
| environment     | the environment's variables               |
| process(Name)   | the ids of the processes with this name   |
| generated       | text that nobody can read before it runs  |
*/

%!  printed_by(+Word, -Gap, -Output) is nondet.
%   Word holds Gap, which stands for Output. Paths in Output are absolute.

printed_by(Word, Gap, Output) :-
    has_gap(Word),
    look(producers(Word), Producers),
    output_among(Producers, Gap, Output).

output_among(Producers, Gap, Output) :-
    member(Producer, Producers),
    row(Producer, [Gap, Words, Input, Cwd]),
    innermost(Words, Input, Cmd),
    prints(Cmd, Printed),
    settled(Printed, Cmd, Cwd, Output).

innermost([Name|Arguments], Input, Cmd) :-
    base_name(Name, Base),
    program_name(Base, Program),
    parse_command(Program, Arguments, Input, Outer),
    (   programs:options_come_first(Program),
        \+ prints(Outer, _),
        does(Outer, starts(Words))
    ->  innermost(Words, Input, Cmd)
    ;   Cmd = Outer
    ).

settled(input, Cmd, _, text(Input)) :-
    !,
    input(Cmd, Input).
settled(decoded, Cmd, _, Output) :-
    !,
    (   input(Cmd, Input), \+ has_gap(Input), look(base64_decoded(Input), Text)
    ->  Output = text(Text)
    ;   Output = generated
    ).
settled(repository_root, _, Cwd, text(Root)) :-
    !,
    ( look(repository(Cwd), Found) -> Root = Found ; Root = Cwd ).
settled(names(Word), _, Cwd, names(Path)) :-
    !,
    look(folder(Cwd, Word), Path).
settled(found(Search), _, Cwd, found(Cwd, Search)) :-
    !.
settled(contents(Word), _, Cwd, contents(Path)) :-
    !,
    look(folder(Cwd, Word), Path).
settled(Output, _, _, Output).

%!  spelled_out(+Word, -Known) is multi.
%   Word with each gap filled in where the output is known to be a text or a list of paths.

spelled_out(Word, Known) :-
    (   \+ split_string(Word, "⟦", "", [_, _, _, _, _|_]),       % each gap multiplies the spellings
        printed_by(Word, Gap, First), fills(First)
    ->  printed_by(Gap, _, Output),
        filling(Output, Filling),
        atomic_list_concat(Around, Gap, Word),
        atomic_list_concat(Around, Filling, Filled),
        spelled_out(Filled, Known)
    ;   Known = Word
    ).

fills(names(_)).
fills(found(_, _)).
fills(text(_)).

filling(names(Path), Path).
filling(found(Cwd, Search), Path) :-
    found_word(Search, Found),
    Search = search(_, Conditions, _, _),
    ( \+ is_glob(Found), \+ memberchk(yes(type(_)), Conditions), Word = Found ; found_below(Found, Word) ),
    look(folder(Cwd, Word), Path).
filling(text(Text), Line) :-
    split_string(Text, "\n", "\n", Lines),
    member(String, Lines),
    atom_string(Line, String).

%!  comes_from(+Word, -Output) is nondet.
%   Output went into Word, however many filters lie between.

comes_from(Word, Output) :-
    has_gap(Word),
    look(upstream(Word), Producers),
    output_among(Producers, _, Output).
