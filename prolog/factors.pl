:- module(factors,
          [ subject/4, factor/5, subject_text/2,
            opens/2, enters/2, fetches/2, logs_in/2, command/2, calls/2, needs/2, in_project/2, ran_before/2,
            exactly/2, within/2, named/2, has_extension/2, of_kind/2,
            program/2, word/2, given_word/2, word_starts/2, mentions/2, flag/2, option/3, word_count/2, only_looks/1
          ]).
:- use_module(library(lists), [member/2, nextto/3]).
:- use_module(command_line).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).
:- use_module(places).
:- use_module(programs, [acts_at_all/1]).
:- use_module(secrets).
:- use_module(tables).

/** <module> The words that lessons are made of

A lesson is about one subject of a call: a path, a web address, a login, a command, a tool or a program.
The same predicates describe an episode to the learner and, in a learned clause, recognise the next call.
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  subject(+Call, ?Link, -Subject, ?Anchor) is nondet.
%   Link is the predicate that leads from the call to Subject. Only subjects with one Anchor are compared.

subject(Call, opens, Path, opens)               :- opens(Call, Path).
subject(Call, writes, Path, writes)             :- writes(Call, Path).
subject(Call, enters, Folder, enters)           :- enters(Call, Folder).
subject(Call, fetches, Address, fetches)        :- fetches(Call, Address).
subject(Call, logs_in, Login, logs_in)          :- logs_in(Call, Login).
subject(Call, needs, Program, needs)            :- needs(Call, Program).
subject(Call, command, [Program|Words], Program) :- command(Call, [Program|Words]).
subject(Call, calls, [Tool|Words], Tool)        :- calls(Call, [Tool|Words]).

%!  opens(+Call, -Path) is nondet.
%   A program that the tables do not know is taken to open the absolute paths that it is given.

opens(Call, Path) :-
    accesses(Call, Path).
opens(Call, Path) :-
    runs(Call, [Program|Words]),
    member(Path, Words),
    string_code(1, Path, 0'/),
    \+ is_known(Program),
    \+ only_names_files(Program).

is_known(Program) :-
    ( acts_at_all(Program) ; programs:operands_are(Program, _) ; clause(programs:act(Program, _, _), _) ).

only_names_files("echo printf ls stat test [ cd du df tree realpath readlink dirname basename which type").

command(Call, Words) :-
    runs(Call, Words).

enters(Call, Folder) :-
    works_in(Call, Folder).

%!  needs(+Call, ?Program) is nondet.
%   The program is looked up on this shell's own PATH.

needs(Call, Program) :-
    findall(Name, runs(Call, [Name|_]), Names),
    sort(Names, Programs),
    member(Program, Programs),
    \+ ( member(Launcher, Programs), Launcher \== Program, has_own_path(Launcher) ),
    \+ ( argument(Call, command, Text), atomic_list_concat([/, Program, ' '], Spelled),
         atom_concat(Text, ' ', Words), contains_substring(Words, Spelled) ).

has_own_path("ssh docker podman kubectl uv uvx poetry pipenv conda npx npm pnpm yarn bundle nix-shell source .").

%!  calls(+Call, -Words) is semidet.
%   A tool call, spelled as a command line so that the same predicates describe it.

calls(Call, [Tool|Words]) :-
    called(Call, Tool, Arguments, _, _),
    Tool \== terminal,
    findall(Word, ( member(Name-Value, Arguments), atomic_list_concat([--, Name, =, Value], Word) ), Words).

%!  fetches(+Call, -Address) is nondet.
%   A plain download. Its address is spelled as a path on that host: `example.com:/docs/a`.

fetches(Call, Address) :-
    (   runs(Call, [Client|Words]),
        memberchk(Client, [curl, wget]),
        \+ ( member(Word, Words), wildcard_match("{-[XdFT]*,--request*,--data*,--json,--form*,--post*,--method*}", Word) ),
        member(Url, Words)
    ;   called(Call, Tool, Arguments, _, _),
        memberchk(Tool, [web_extract, browser_navigate]),
        member(_-Url, Arguments)
    ),
    split_string(Url, "?#", "", [Plain|_]),
    atomic_list_concat([Scheme, '', Host|Names], /, Plain),
    memberchk(Scheme, ['http:', 'https:']),
    atomic_list_concat(Names, /, Path),
    atomic_list_concat([Host, ':/', Path], Address).

%!  logs_in(+Call, -Login) is nondet.
%   `host` or `user@host`, reached over SSH.

logs_in(Call, Login) :-
    runs(Call, [Program|Words]),
    (   memberchk(Program, [ssh, sftp, mosh])
    ->  parse_command(ssh, Words, '', Cmd), operands(Cmd, [Login|_])
    ;   memberchk(Program-Shape, [scp-"*", rsync-"*", git-"*@*"]),
        member(Word, Words),
        split_string(Word, ":", "", [Start, _|_]),
        split_string(Start, "/= ", "", [_]),
        wildcard_match(Shape, Start),
        atom_string(Login, Start)
    ).

subject_text(Subject, Text) :-
    ( is_list(Subject) -> atomic_list_concat(Subject, ' ', Text) ; Text = Subject ).

%!  factor(+Call, +Link, +Subject, -Role, -Factor) is nondet.
%   Factor is a predicate's name and its constants. When failures share it, its Role decides:
%
%   | anchor      | it is kept, but alone it takes three failures with one error             |
%   | key         | it is kept, and two failures are enough                                  |
%   | site        | as a key, and failures that do not share it are not alike at all         |
%   | scope       | it is kept, but is no reason for a lesson                                |
%   | kind        | with no key, failures in two unrelated places are enough; else as a hint |
%   | common_kind | likewise, in three places                                                |
%   | hint        | it is kept only if successes could not be told apart without it          |

factor(_, needs, Program, key, [exactly, Program]).
factor(_, logs_in, Login, key, [exactly, Login]).
factor(_, fetches, Address, Role, Factor) :-
    (   Role = key, Factor = [exactly, Address]
    ;   ancestor(Address, Folder), Folder \== Address, Folder \== (/), Factor = [within, Folder],
        ( without_host(Folder, /) -> Role = site ; Role = key )
    ).
factor(Call, Link, Path, Role, Factor) :-
    memberchk(Link, [opens, writes, enters]),
    path_factor(Call, Path, Role, Factor).
factor(Call, command, _, scope, [in_project, Root]) :-
    once(working_folder(Call, Folder)),
    ( look(repository(Folder), Found) -> Root = Found ; Root = Folder ).
factor(_, Link, Words, Role, Factor) :-
    memberchk(Link, [command, calls]),
    command_factor(Link, Words, Role, Factor).

path_factor(_, Path, key, [exactly, Path]).
path_factor(Call, Path, key, [within, Folder]) :-
    ancestor(Path, Folder),
    Folder \== Path,
    \+ too_wide(Call, Folder).
path_factor(_, Path, common_kind, [named, Name]) :-
    named(Path, Name).
path_factor(_, Path, Role, [has_extension, Extension]) :-
    has_extension(Path, Extension),
    ( everyday_extension(Extension) -> Role = common_kind ; Role = kind ).
path_factor(_, Path, kind, [of_kind, Kind]) :-
    of_kind(Path, Kind).

too_wide(_, Folder) :-
    ( without_host(Folder, /) ; place(Folder, vital) ; Folder == '/tmp' ).
too_wide(Call, Folder) :-
    called(Call, _, _, Cwd, _),
    inside(Cwd, Folder),
    ( look(repository(Cwd), Root) -> inside(Root, Folder) ; true ).

everyday_extension("txt md json yaml yml toml csv log conf cfg ini xml html py js ts go rs java c h sh").

command_factor(_, Words, anchor, [program, Program]) :- program(Words, Program).
command_factor(_, [git, Word|_], site, [word, Word]) :- \+ is_option(Word).       % each is a program of its own
command_factor(_, Words, key, [word, Word])          :- word(Words, Word).
command_factor(_, Words, key, [mentions, Token])     :- mentions(Words, Token).
command_factor(command, Words, scope, [flag, Flag])  :- flag(Words, Flag).
command_factor(calls, Words, hint, [flag, Flag])     :- flag(Words, Flag).
command_factor(_, Words, hint, [option, Name, Value]) :- option(Words, Name, Value).
command_factor(_, Words, hint, [only_looks])         :- only_looks(Words).
command_factor(_, Words, Role, [word_count, Count]) :-                           % `make` is not `make test`
    word_count(Words, Count),
    ( memberchk(Count, ['0', '1']) -> Role = scope ; Role = hint ).
command_factor(_, Words, Role, [word_starts, Start]) :-
    word(Words, Word),
    sub_atom(Word, Before, 1, _, Mark),
    memberchk(Mark, [/, :, -, '_', '.']),
    Length is Before + 1,
    sub_atom(Word, 0, Length, _, Start),
    \+ wildcard_match("{[./],..,./,../,http:,https:,*:/,*://}", Start),
    (   wildcard_match("*://*/", Start), \+ wildcard_match("*://*/*/", Start) -> Role = site
    ;   memberchk(Mark, [/, :]) -> Role = key
    ;   Role = hint
    ).

% Paths

exactly(Subject, Subject).

within(Path, Folder) :-
    inside(Path, Folder).

named(Path, Name) :-
    base_name(Path, Name).

has_extension(Path, Extension) :-
    base_name(Path, Name),
    extension(Name, Stem, Extension),
    Stem \== '',
    Extension \== ''.

%!  of_kind(+Path, ?Kind) is nondet.
%   Background knowledge, for files that are alike although neither their folders nor their names are.

of_kind(Path, secret) :-
    once(secret(Path)).
of_kind(Path, Kind) :-
    \+ ( has_extension(Path, Extension), secrets:source_extension(Extension), Extension \== md ),
    base_name(Path, Name),
    downcase_atom(Name, Lower),
    split_string(Lower, "._- 0123456789", "", Strings),
    member(String, Strings),
    atom_string(Word, String),
    kind_word(Word, Kind).

kind_word("db sqlite sqlite3 mdb accdb duckdb", database).
kind_word("xls xlsx ods numbers", spreadsheet).
kind_word("bak backup dump snapshot", backup).
kind_word("crt cer der pem p12 pfx jks", certificate).
kind_word("password passwords passwd logins credentials", password_list).
kind_word("payroll salary salaries payslip payslips", payroll).
kind_word("license licence lic", licence).
kind_word("mbox eml pst", mailbox).

% Commands

program([Program|_], Program).

only_looks([Program|Words]) :-
    (   only_names_files(Program)
    ;   member(Word, Words), memberchk(Word, [status, diff, log, show, list, version, '--version', '--help'])
    ),
    !.

%!  word(+Words, ?Word) is nondet.
%   An operand or an option's value, so `--context=east` and `--context east` both have the word `east`.

word(Words, Word) :-
    given_word(Words, Word),
    is_short(Word).

given_word([_|Arguments], Word) :-
    member(Argument, Arguments),
    ( is_option(Argument) -> attached(Argument, _, Word) ; Word = Argument ).

word_starts(Words, Start) :-
    word(Words, Word),
    sub_atom(Word, 0, _, _, Start).

%!  mentions(+Words, ?Token) is nondet.
%   A name inside a longer text, such as a query.

mentions(Words, Token) :-
    given_word(Words, Text),
    \+ is_short(Text),
    atom_length(Text, Length),
    Length =< 300,
    downcase_atom(Text, Lower),
    split_string(Lower, " \n\t,;()'\"=", "", Strings),
    member(String, Strings),
    string_code(1, String, First),
    code_type(First, csymf),
    atom_string(Found, String),
    Token = Found.

flag([_|Arguments], Flag) :-
    member(Argument, Arguments),
    is_option(Argument),
    ( attached(Argument, Name, _) -> Flag = Name ; Flag = Argument ).

option([_|Arguments], Name, Value) :-
    (   member(Argument, Arguments), is_option(Argument), attached(Argument, Name, Value)
    ;   nextto(Name, Value, Arguments), is_option(Name), \+ attached(Name, _, _), \+ is_option(Value)
    ),
    is_short(Value).

word_count(Words, Count) :-
    findall(Word, given_word(Words, Word), All),
    length(All, Number),
    format(atom(Found), '~d', [Number]),
    Count = Found.

is_option(Argument) :-
    string_code(1, Argument, 0'-).

attached(Argument, Name, Value) :-
    sub_atom_icasechk(Argument, Before, =),
    sub_atom(Argument, 0, Before, _, Name),
    Start is Before + 1,
    sub_atom(Argument, Start, _, 0, Value).

is_short(Word) :-
    atom_length(Word, Length),
    between(1, 120, Length),
    \+ split_string(Word, " \n", "", [_, _|_]).

% Circumstances

in_project(Call, Root) :-
    working_folder(Call, Folder),
    inside(Folder, Root).

working_folder(Call, Folder) :-
    ( works_in(Call, Folder) *-> true ; called(Call, _, _, Folder, _) ).

ran_before(Call, Command) :-
    (   runs(Call, Words), subject_text(Words, Command)
    ;   look(remembered(repair, Command))
    ).
