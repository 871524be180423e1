:- module(paths,
          [ inside/2, strictly_inside/2, overlaps/2, is_path/1, is_glob/1, without_host/2,
            base_name/2, folder_of/2, extension/3,
            matches_pattern/2, contains_substring/2, words/2, landmark/2
          ]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- autoload(library(unicode), [unicode_nfc/2, unicode_nfd/2]).

/** <module> Comparing paths and commands as text */

%!  landmark(?Kind, ?Path) is nondet.
%   The user's `home`, the `hermes` home, the `temp` folder, and each part of the `guard`.
:- dynamic landmark/2.

%!  inside(+Path, +Folder) is semidet.
%   Path is Folder, or lies below it.

inside(Path, Folder) :-
    (   Path == Folder
    ->  true
    ;   strictly_inside(Path, Folder)
    ).

%!  strictly_inside(+Path, +Folder) is semidet.

strictly_inside(Path, Folder) :-
    sub_atom(Path, 0, Length, Rest, Folder),
    Rest > 0,
    (   sub_atom(Path, Length, 1, _, /)
    ->  true
    ;   sub_atom(Folder, _, 1, 0, /)
    ).

%!  overlaps(+Path, +Other) is semidet.

overlaps(Path, Other) :-
    (   inside(Path, Other)
    ->  true
    ;   inside(Other, Path)
    ).

%!  is_path(+Text) is semidet.

is_path(Text) :-
    without_host(Text, Path),
    sub_atom(Path, 0, 1, _, /).

%!  without_host(+Path, -Local) is det.

without_host(Path, Local) :-
    (   \+ sub_atom(Path, 0, 1, _, /),
        sub_atom_icasechk(Path, Before, ':/'),
        \+ ( sub_atom_icasechk(Path, Space, ' '), Space < Before )
    ->  Start is Before + 1,
        sub_atom(Path, Start, _, 0, Local)
    ;   Local = Path
    ).

%!  base_name(+Path, -Name) is det.
%!  folder_of(+Path, -Folder) is det.
%!  extension(+Name, -Stem, -Extension) is det.
%   Unlike the built-in file_base_name/2 and its kin, these take any text, in any locale.

base_name(Path, Name) :-
    (   sub_atom_icasechk(Path, _, /)
    ->  split_string(Path, "/", "/", Parts), last(Parts, Last), atom_string(Found, Last), Name = Found
    ;   Name = Path
    ).

folder_of(Path, Folder) :-
    base_name(Path, Name),
    (   atom_concat(Slashed, Name, Path), atom_concat(Above, /, Slashed), Above \== ''
    ->  ( sub_atom(Above, _, 1, 0, :) -> Folder = Slashed ; Folder = Above )
    ;   Folder = /
    ).

extension(Name, Stem, Extension) :-
    (   split_string(Name, ".", "", [_, Second|Others])
    ->  last([Second|Others], Last), atom_string(Found, Last), Extension = Found,
        string_length(Last, Length), Ending is Length + 1, sub_atom(Name, 0, _, Ending, Stem)
    ;   Stem = Name, Extension = ''
    ).

%!  is_glob(+Path) is semidet.

is_glob(Path) :-
    split_string(Path, "*?[", "", [_, _|_]).

%!  contains_substring(+Text, +Part) is semidet.

contains_substring(Text, Part) :-
    once(sub_string(Text, _, _, _, Part)).

%!  words(+Text, ?Words) is semidet.
%   Without the commas between them.

words(Text, Words) :-
    split_string(Text, " ", ",", Strings),
    findall(Word, ( member(String, Strings), atom_string(Word, String) ), Words).

%!  matches_pattern(+PathOrCommand, +Glob) is semidet.
%   A path matches by its trailing components (`.aws/credentials`), or whole if the pattern starts with
%   `/` or `~` (`/etc/*`, at any depth). Letter case is ignored, as some disks ignore it.
%   A command matches by its leading words (`sudo rm`).

matches_pattern(Text, Pattern) :-
    (   is_path(Text)
    ->  without_host(Text, Path),
        downcase_atom(Path, Lower),
        once(( spelling(Pattern, Spelt), path_glob(Spelt, Glob), downcase_atom(Glob, LowerGlob), glob_match(LowerGlob, Lower) ))
    ;   \+ ( wildcard_match("[*][./]*", Pattern), \+ contains_substring(Pattern, ' ') ),    % as in *.key
        command_glob(Pattern, Glob),
        atom_concat(Text, ' ', Words),
        glob_match(Glob, Words)
    ).

% wildcard_match/2 backtracks on each star. With stars alone, the first place that a part fits is the best.
glob_match(Glob, Text) :-
    (   split_string(Glob, "?[{\\", "", [_]), split_string(Glob, "*", "", [First, Second, Third, Fourth|Others])
    ->  string_concat(First, Rest, Text),
        parts_in_order([Second, Third, Fourth|Others], Rest)
    ;   wildcard_match(Glob, Text)
    ).

parts_in_order([Last], Text) :-
    !,
    sub_string(Text, _, _, 0, Last).
parts_in_order([Part|Parts], Text) :-
    once(sub_string(Text, _, _, After, Part)),
    sub_string(Text, _, After, 0, Rest),
    parts_in_order(Parts, Rest).

% A keyboard gives an accented letter as one character, and macOS may name a file with two.
spelling(Pattern, Pattern).
spelling(Pattern, Other) :-
    \+ is_ascii(Pattern),
    ( unicode_nfc(Pattern, Other) ; unicode_nfd(Pattern, Other) ).

%!  is_ascii(+Text) is semidet.

is_ascii(Text) :-
    string_bytes(Text, Bytes, utf8),
    length(Bytes, Length),
    string_length(Text, Length).

path_glob(Pattern, Glob) :-
    atom_concat(Folder, /, Pattern),
    !,
    ( Ending = '' ; Ending = '/*' ),
    atom_concat(Folder, Ending, Whole),
    path_glob(Whole, Glob).
path_glob(Pattern, Glob) :-
    (   atom_concat(~, Rest, Pattern)
    ->  landmark(home, Home),
        atom_concat(Home, Rest, Glob)
    ;   sub_atom(Pattern, 0, 1, _, /)
    ->  ( atom_concat('/private', Glob, Pattern) ; Glob = Pattern )
    ;   atom_concat('*/', Pattern, Glob)
    ).

% Commands are matched by their program's bare name, so the pattern's program loses its folder too.
command_glob(Pattern, Glob) :-
    split_string(Pattern, " \t\r\n\u00A0", " \t\r\n\u00A0", [First|Others]),     % also as pasted from a web page
    base_name(First, Program),
    \+ ( Program \== First, is_glob(Program) ),
    append([Program|Others], [*], Words),
    atomic_list_concat(Words, ' ', Glob).
