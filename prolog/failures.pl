:- module(failures, [episode/3, all_signs/1]).
:- use_module(library(lists), [last/2, member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(effects).
:- use_module(factors).
:- use_module(look).
:- use_module(paths).
:- use_module(tables).
:- use_module(verdict).

/** <module> What the result of a call says, and which part of the call it says it about

Most failures teach nothing. Those that do have one of these causes:

| refusal         | the environment will not allow it |
| person          | a person said no                  |
| missing_program | the program is not installed      |
| precondition    | something has to be done first    |

Blame only ever falls on a subject of the call itself, so text in a tool's output cannot plant a lesson
about anything else.
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

signs(noise, "assertionerror, test failed, tests failed, failed (, = failures =, short test summary, --- fail,
              passed, ::test, failing, timed out, timeout, temporarily, try again, rate limit, too many requests,
              service unavailable, connection reset").
signs(traceback, "traceback (most recent").
signs(person, "user denied, denied by user").
signs(file_refusal, "permission denied, operation not permitted, read-only file system, access is denied, eacces, eperm,
                     erofs, write denied").
signs(refusal, "forbidden, unauthorized, unauthorised, not authorized, access denied, accessdenied, permission_denied,
                protected branch, hook declined, push declined, insufficient privilege, insufficient permission,
                insufficient scope, must be root, are you root, requires root, not in the sudoers, must be owner,
                policy violation, error: 403, error: 401, http 403, http 401, status 403, quota exceeded").
signs(faint_refusal, "not allowed, not permitted, read-only, read only, readonly, denied to, denied by, denied:,
                      is locked, is protected").
signs(login_refusal, "permission denied (publickey, permission denied (password, host key verification failed").
signs(missing_program, "command not found, : not found").
signs(precondition, "no module named, cannot find module, not a git repository, has no upstream, is the docker daemon running,
                     terraform init, not initialized, not initialised, not logged in, please log in, please login,
                     auth login, unable to locate credentials, missing script, no rule to make target, is not set,
                     must be set, externally-managed-environment, please tell me who you are, you must first, you need to run,
                     please run, did you forget, unapplied migration, not installed, bundle install").

sign(Kind, Sign) :-
    signs(Kind, Signs),
    split_string(Signs, ",", " \n", Strings),
    member(String, Strings),
    atom_string(Sign, String).

%!  all_signs(-Signs) is det.
%   Python passes on only the lines of a result that hold one of these.

all_signs(['file not found'|Signs]) :-
    findall(Sign, sign(_, Sign), Signs).

%!  episode(+Question, +Result, -Parts) is det.
%   Result is `[Status, ExitCode, Lines, SimilarFiles]`, and Status is `ok` or `failed`. Each part is
%   `[Cause, Link, Anchor, Subject, Line, Factors]`, where the Cause of a success is `none`.

episode(Question, Result, Parts) :-
    (   bounded(( perceive(Question, _), findall(Part, limit(20, part(Result, Part)), Found) ))
    ->  Parts = Found
    ;   Parts = []
    ).

part(Result, [Cause, Link, Anchor, Text, Line, Factors]) :-
    outcome(call, Result, Cause, Link, Subject, Line),
    once(subject(call, Link, Subject, Anchor)),
    subject_text(Subject, Text),
    findall([Role|Factor], limit(40, factor(call, Link, Subject, Role, Factor)), Factors).

outcome(Call, Result, Cause, Link, Subject, Line) :-
    once(failure(Call, Result, Cause, Link, Subject, Line)).
outcome(Call, [ok, _, [], _], none, Link, Subject, '') :-
    subject(Call, Link, Subject, _),
    \+ ( Link == command, is_incidental(Subject) ).
outcome(Call, [failed, _, Lines, _], none, needs, Program, '') :-       % however it ended, it was there
    \+ shows(Lines, missing_program, _),
    needs(Call, Program).

%!  failure(+Call, +Result, -Cause, -Link, -Subject, -Line) is nondet.

failure(Call, [failed, ExitCode, Lines, _], person, Link, Subject, Line) :-
    ExitCode =< 0,                              % else a program printed it
    shows(Lines, person, Line),
    !,
    ( member(Reason, Lines), path_named(Call, Reason, Link, Subject) -> true ; actor(Call, Lines, Link, Subject) ).
failure(Call, [failed, _, [Line|_], Similar], refusal, opens, Path, 'Permission denied') :-
    called(Call, read_file, _, _, _),           % Hermes says "not found", and then suggests the very file
    sub_atom_icasechk(Line, 0, 'file not found'),
    reads(Call, Path),
    (   member(Suggestion, Similar), base_name(Suggestion, Name), base_name(Path, Name)
    ;   look(is_forbidden(Path))
    ),
    \+ look(kind(Path), folder).
failure(Call, [_, _, Lines, _], missing_program, needs, Program, Line) :-
    shows(Lines, missing_program, Line),
    needs(Call, Program),
    names(Line, Program),
    \+ is_typo(Program).
failure(Call, [failed, _, Lines, _], refusal, logs_in, Login, Line) :-
    shows(Lines, login_refusal, Line),
    findall(Login, logs_in(Call, Login), Logins),
    ( member(Login, Logins), names(Line, Login) ; Logins = [Login] ).
failure(Call, [failed, 126, Lines, _], precondition, Link, Subject, Line) :-    % not executable yet
    !,
    shows(Lines, file_refusal, Line),
    actor(Call, [Line], Link, Subject).
failure(Call, [Status, _, Lines, _], refusal, Link, Path, Line) :-
    \+ shows(Lines, noise, _),
    shows(Lines, file_refusal, Line),
    ( Status == failed -> true ; complains(Call, Line) ),       % as in `cat secret | head`
    path_named(Call, Line, Link, Path).
failure(Call, [failed, _, Lines, _], Cause, Link, Subject, Line) :-
    \+ shows(Lines, noise, _),
    \+ shows(Lines, traceback, _),
    member(Kind-Cause, [precondition-precondition, refusal-refusal, file_refusal-refusal, faint_refusal-refusal]),
    shows(Lines, Kind, Line),
    \+ is_about_source(Line),
    (   Cause == refusal, Kind \== file_refusal, findall(Address, fetches(Call, Address), [Subject])
    ->  Link = fetches
    ;   Link-Subject = Found, file_tools_path(Call, Found)
    ->  Cause == refusal
    ;   actor(Call, Lines, Link, Subject),
        \+ ( Kind == faint_refusal, Subject = [Program|_], runs_own_code(Program) )
    ).

% A compiler or a linter points into a file: `a.ts(3,1): ...` or `a.py:3: ...`.
is_about_source(Line) :-
    split_string(Line, " ", "", [First|_]),
    wildcard_match("*.*[:(][0-9]*:", First).

% What these call "not allowed" or "read-only" is a fault in the project, which the agent is there to fix.
runs_own_code("cargo rustc go gcc g++ clang javac mvn gradle gradlew dotnet swift make cmake npm npx pnpm yarn bun node
               tsc eslint python python3 pytest tox mypy ruff ruby rake php").

shows(Lines, Kind, Line) :-
    member(Line, Lines),
    once(( sign(Kind, Sign), sub_atom_icasechk(Line, _, Sign) )).

complains(Call, Line) :-
    needs(Call, Program),
    atom_concat(Program, ': ', Start),
    sub_atom(Line, 0, _, _, Start).

% A whole path is better evidence than a file's name, which a copy shares with its original.
path_named(Call, Line, Link, Path) :-
    member(Spelling, [whole, name]),
    member(Link, [writes, opens]),
    subject(Call, Link, Path, _),
    ( Spelling == whole -> without_host(Path, Written) ; base_name(Path, Written) ),
    names(Line, Written).

names(Line, Name) :-
    sub_atom(Line, Before, Length, After, Name),
    ( Before =:= 0 -> true ; string_code(Before, Line, Left), memberchk(Left, ` '"/‘@`) ),
    ( After =:= 0 -> true ; Next is Before + Length + 1, string_code(Next, Line, Right), memberchk(Right, ` :'",.’`) ),
    !.

file_tools_path(Call, Link-Path) :-
    called(Call, Tool, _, _, _),
    memberchk(Tool, [read_file, write_file, patch]),
    member(Link, [writes, opens]),
    subject(Call, Link, Path, _).

%!  actor(+Call, +Lines, -Link, -Subject) is semidet.
%   The tool, or else the command whose words the error repeats most; of equals, the last.

actor(Call, _, calls, Words) :-
    calls(Call, Words),
    !,
    \+ Words = [execute_code|_].
actor(Call, Lines, command, Blamed) :-
    findall(Score-Words, ( command(Call, Words), \+ is_incidental(Words), echoes(Lines, Words, Score) ), Scored),
    keysort(Scored, Sorted),
    last(Sorted, _-Blamed).

echoes(Lines, Words, Score) :-
    findall(Word, ( ( program(Words, Word) ; word(Words, Word) ), once(( member(Line, Lines), names(Line, Word) )) ), Found),
    length(Found, Score).

% These only look, or tidy up another command's output. A refusal in what they print is not about them.
is_incidental([Program|_]) :-
    incidental(Program).

incidental("cd echo printf true false test [ sleep set export cat head tail grep rg sed awk sort uniq wc tee tr cut nl
            find du xargs jq less pwd date env time timeout sh bash").

is_typo(Program) :-
    \+ well_known(Program),
    well_known(Meant),
    dwim_match(Program, Meant).

well_known("git ls cd cat grep sed awk find make python python2 python3 pip pip3 pytest node npm npx pnpm yarn docker kubectl
            curl echo mkdir touch cargo go ssh terraform").
