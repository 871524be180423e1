:- module(blame, [actor/4, path_named/4, names/2, complains/2, is_incidental/1, only_checks/1, runs_own_code/1]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(effects).
:- use_module(factors).
:- use_module(paths).
:- use_module(tables).

/** <module> Which part of a call an error is about

Blame only ever falls on a subject of the call itself, so text in a tool's output cannot plant a lesson
about anything else. Where two commands are as likely as each other, neither is blamed.
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  path_named(+Call, +Line, -Link, -Path) is nondet.
%   A whole path is better evidence than a file's name, which a copy shares with its original.

path_named(Call, Line, Link, Path) :-
    member(Spelling, [whole, name]),
    member(Link, [writes, opens, enters]),
    subject(Call, Link, Path, _),
    ( Link == enters -> contains_substring(Line, 'cd: ') ; true ),
    ( Spelling == whole -> without_host(Path, Written) ; base_name(Path, Written) ),
    names(Line, Written).

%!  names(+Line, +Name) is semidet.

names(Line, Name) :-
    sub_atom(Line, Before, Length, After, Name),
    ( Before =:= 0 -> true ; string_code(Before, Line, Left), memberchk(Left, ` '"/‘@`) ),
    ( After =:= 0 -> true ; Next is Before + Length + 1, string_code(Next, Line, Right), memberchk(Right, ` :'",.’`) ),
    !.

%!  complains(+Words, +Line) is semidet.
%   The line starts as this command's own errors do.

complains([Program|_], Line) :-
    ( atom_concat(Program, ': ', Start) ; error_start(Program, Start) ),
    sub_atom(Line, 0, _, _, Start),
    !.

error_start(git, Start)           :- member(Start, ['remote: ', 'fatal: ', '! [']).
error_start("apt apt-get", 'E: ').
error_start(npm, 'npm ').
error_start("kubectl oc", 'Error from server').
error_start("docker podman", 'Error response from daemon').
error_start(aws, 'An error occurred').
error_start(psql, 'ERROR:  ').

%!  actor(+Call, +Lines, -Link, -Subject) is semidet.
%   The tool, or else the command whose words the error repeats most. A wrapper gives way to what it wraps.

actor(Call, _, calls, Words) :-
    calls(Call, Words),
    !,
    \+ Words = [execute_code|_].
actor(Call, Lines, command, Blamed) :-
    findall(Words, ( command(Call, Words), \+ is_incidental(Words), \+ wraps(Call, Words) ), Commands),
    setof(Score-Words, ( member(Words, Commands), suspicion(Lines, Words, Score) ), Scored),
    append(Others, [Best-Blamed], Scored),
    \+ memberchk(Best-_, Others).

wraps(Call, [_|Arguments]) :-
    command(Call, Inner),
    append(_, Inner, Arguments).

suspicion(Lines, Words, Score) :-
    findall(Word, ( ( program(Words, Word) ; word(Words, Word) ), once(( member(Line, Lines), names(Line, Word) )) ), Echoed),
    length(Echoed, Echoes),
    ( member(Own, Lines), complains(Words, Own) -> Voice = 2 ; Voice = 0 ),
    ( ( only_checks(Words) ; stays_local(Words) ) -> Alibi = 1 ; Alibi = 0 ),
    Score is Echoes + Voice - 2 * Alibi.

stays_local([git, Subcommand|_]) :- memberchk(Subcommand, [add, commit, checkout, switch, stash, tag, merge, rebase]).
stays_local([Program|_])         :- memberchk(Program, [mkdir, touch, ls]).

%!  is_incidental(+Words) is semidet.
%   These only look, or tidy up another command's output. A refusal in what they print is not about them.

is_incidental([Program|_]) :-
    incidental(Program).

incidental("cd echo printf true false test [ sleep set export cat head tail grep rg sed awk sort uniq wc tee tr cut nl
            find du xargs jq less pwd date env time timeout sh bash source .").

%!  only_checks(+Words) is semidet.
%   What a test, a linter or a diff prints is about the project, which the agent is there to change.

only_checks([Program|Words]) :-
    (   checker(Program)
    ;   Program == git, member(Word, Words), memberchk(Word, [diff, log, show, grep, blame, status])
    ;   runs_own_code(Program), member(Word, Words), check_word(Check), contains_substring(Word, Check)
    ),
    !.

checker("pytest py.test tox nox mypy pyright ruff flake8 pylint black jest vitest mocha playwright cypress eslint tsc
         prettier rspec rubocop phpunit phpstan shellcheck hadolint golangci-lint pre-commit diff cmp gcc g++ cc clang
         rustc javac").
check_word("test lint check spec vet clippy fmt").

runs_own_code("cargo go mvn gradle gradlew dotnet swift make just cmake npm npx pnpm yarn bun deno node python python3
               uv poetry bundle ruby rake php").
