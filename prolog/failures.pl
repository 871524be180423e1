:- module(failures, [episode/3]).
:- use_module(library(lists), [last/2, member/2]).
:- use_module(library(solution_sequences), [limit/2]).
:- use_module(blame).
:- use_module(effects).
:- use_module(factors).
:- use_module(look).
:- use_module(paths).
:- use_module(signs).
:- use_module(tables).
:- use_module(verdict).

/** <module> What the result of a call says about each of its subjects

Most failures teach nothing. Those that do have one of these causes:

| refusal         | the environment will not allow it                     |
| person          | a person said no                                      |
| missing_program | the program is not installed                          |
| precondition    | something has to be done first                        |
| unexplained     | none of those, so it counts only if it keeps happening |
*/

term_expansion(Table, Clauses) :-
    each_word(Table, Clauses).

%!  episode(+Question, +Result, -Parts) is det.
%   Result is `[Status, ExitCode, Lines, SimilarFiles]`, and Status is `ok` or `failed`. Each part is
%   `[Cause, Link, Anchor, Subject, Line, Factors]`, where the Cause of a success is `none`.

episode(Question, Result, Parts) :-
    (   bounded(( perceive(Question, _), findall(Part, limit(20, part(Result, Part)), Found) ))
    ->  Parts = Found
    ;   Parts = []
    ).

part(Result, [Cause, Link, Anchor, Text, Line, Factors]) :-
    (   failure(call, Result, Cause, Link, Subject, Line)
    ->  true
    ;   Cause = none, Line = '', success(call, Result, Link, Subject)
    ),
    once(subject(call, Link, Subject, Anchor)),
    subject_text(Subject, Text),
    findall([Role|Factor], limit(40, factor(call, Link, Subject, Role, Factor)), Factors).

%!  success(+Call, +Result, -Link, -Subject) is nondet.

success(Call, [ok, _, Lines, _], Link, Subject) :-
    \+ may_hide_failure(Call, Lines),
    subject(Call, Link, Subject, _),
    \+ ( Link == command, is_incidental(Subject) ),
    \+ ( Link \== needs, Subject \= [sudo|_], runs(Call, [sudo|_]) ).       % root's success says nothing of ours
success(Call, [failed, _, Lines, _], needs, Program) :-                     % however it ended, it was there
    \+ shows(Lines, missing_program, _),
    needs(Call, Program).

% The exit code is that of the last command alone.
may_hide_failure(Call, Lines) :-
    is_compound(Call),
    (   member(Kind, [file_refusal, refusal, missing_program]), shows(Lines, Kind, _)
    ;   argument(Call, command, Text), member(Silencer, ['2>/', '2> /', '&>', 'null 2>&1']), contains_substring(Text, Silencer)
    ).

is_compound(Call) :-
    argument(Call, command, Text),
    split_string(Text, "|;\n", "", [_, _|_]).

%!  failure(+Call, +Result, -Cause, -Link, -Subject, -Line) is nondet.

failure(Call, [failed, ExitCode, Lines, _], person, Link, Subject, Line) :-
    ExitCode =< 0,                              % else a program printed it
    shows(Lines, person, Line),
    !,
    ( member(Reason, Lines), path_named(Call, Reason, Link, Subject) -> true ; actor(Call, [], Link, Subject) ).
failure(Call, [failed, _, [Line|_], Similar], refusal, opens, Path, 'Permission denied') :-
    called(Call, read_file, _, _, _),           % Hermes says "not found", and then suggests the very file
    sub_atom_icasechk(Line, 0, 'file not found'),
    reads(Call, Path),
    (   member(Suggestion, Similar), base_name(Suggestion, Name), base_name(Path, Name)
    ;   look(is_forbidden(Path))
    ),
    \+ look(kind(Path), folder).
failure(Call, [Status, Code, Lines, _], Cause, Link, Subject, Line) :-
    ( Status == failed -> true ; is_compound(Call) ),           % as in `git push | tail`
    \+ shows(Lines, test_report, _),
    reading(Sign, Kind, Cause),
    shows(Lines, Sign, Line),
    \+ shows([Line], transient, _),
    \+ is_about_source(Line),
    about(Kind, Call, Code-Lines, Line, Link, Subject),
    ( Status == failed -> true ; is_own_complaint(Call, Line), \+ ( Link == opens, is_readable(Subject) ) ).
failure(Call, [failed, _, Lines, _], unexplained, Link, Subject, Line) :-
    last(Lines, Line),
    \+ ( member(Kind, [test_report, traceback, transient, slip, missing_program]), shows(Lines, Kind, _) ),
    \+ file_tools_path(Call, _, _),
    actor(Call, Lines, Link, Subject),
    Subject = [Program|_],
    \+ only_checks(Subject),
    \+ runs_own_code(Program),
    \+ ( runs(Call, _), \+ needs(Call, Program) ).

% reading(Sign, Kind, Cause), in the order that they are tried.
reading(missing_program, missing_program, missing_program).
reading(sudo_refusal,    sudo_refusal,    refusal).
reading(login_refusal,   login_refusal,   refusal).
reading(file_refusal,    not_executable,  precondition).
reading(file_refusal,    path_refusal,    refusal).
reading(precondition,    precondition,    precondition).
reading(refusal,         refusal,         refusal).
reading(file_refusal,    file_refusal,    refusal).
reading(faint_refusal,   faint_refusal,   refusal).

%!  about(+Kind, +Call, +Result, +Line, -Link, -Subject) is nondet.
%   Result is the exit code and the lines.

about(missing_program, Call, _, Line, needs, Program) :-
    !,
    needs(Call, Program),
    names(Line, Program),
    \+ is_typo(Program).
about(sudo_refusal, Call, _, _, needs, sudo) :-
    !,
    needs(Call, sudo).
about(login_refusal, Call, _, Line, logs_in, Login) :-
    !,
    findall(Login, logs_in(Call, Login), Logins),
    ( member(Login, Logins), names(Line, Login) ; Logins = [Login] ).
about(not_executable, Call, Code-_, Line, Link, Subject) :-
    !,
    Code =:= 126,
    actor(Call, [Line], Link, Subject).
about(path_refusal, Call, _, Line, Link, Path) :-
    !,
    path_named(Call, Line, Link, Path).
about(Kind, Call, _-Lines, _, Link, Subject) :-
    \+ shows(Lines, traceback, _),
    (   memberchk(Kind, [refusal, faint_refusal]), findall(Address, fetches(Call, Address), [Subject])
    ->  Link = fetches
    ;   file_tools_path(Call, Link, Subject)
    ->  Kind \== precondition
    ;   actor(Call, Lines, Link, Subject),
        ( Kind == precondition -> true ; \+ only_checks(Subject) ),
        \+ ( Kind == faint_refusal, Subject = [Program|_], runs_own_code(Program) )
    ).

% A compiler or a linter points into a file: `a.ts(3,1): ...` or `a.py:3: ...`.
is_about_source(Line) :-
    split_string(Line, " ", "", [First|_]),
    wildcard_match("*.*[:(][0-9]*:", First).

is_own_complaint(Call, Line) :-
    ( runs(Call, Words), \+ only_checks(Words) ; shell_name(Shell), Words = [Shell] ),
    complains(Words, Line).

shell_name("bash sh zsh /bin/sh /bin/bash /usr/bin/bash").

is_readable(Path) :-
    look(kind(Path), file),
    \+ look(is_forbidden(Path)).

file_tools_path(Call, Link, Path) :-
    called(Call, Tool, _, _, _),
    memberchk(Tool, [read_file, write_file, patch, search_files]),
    member(Link, [writes, opens]),
    subject(Call, Link, Path, _).

is_typo(Program) :-
    \+ well_known(Program),
    well_known(Meant),
    dwim_match(Program, Meant).

well_known("git ls cd cat grep sed awk find make python python2 python3 pip pip3 pytest node npm npx pnpm yarn docker kubectl
            curl echo mkdir touch cargo go ssh terraform").
