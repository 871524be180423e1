:- module(signs, [all_signs/2, shows/3]).
:- use_module(library(lists), [member/2]).

/** <module> What the wording of a line of output is a sign of */

signs(test_report, "assertionerror, test failed, tests failed, failed (, = failures =, short test summary, --- fail,
                    ::test, failing").
signs(traceback, "traceback (most recent").
signs(transient, "timed out, timeout exceeded, i/o timeout, handshake timeout, temporarily, try again later, rate limit,
                  too many requests, service unavailable, bad gateway, connection reset, connection refused,
                  could not resolve, database is locked, could not get lock").
signs(slip, "no such, not found, does not exist, usage:, unknown, invalid, unrecognized, unrecognised, syntax error,
             did you mean, already exists, nothing to commit, conflict").
signs(person, "user denied, denied by user").
signs(file_refusal, "permission denied, operation not permitted, read-only file system, access is denied, eacces, eperm,
                     erofs, write denied").
signs(login_refusal, "permission denied (publickey, permission denied (password, host key verification failed").
signs(sudo_refusal, "not in the sudoers, sudo: a password is required, sudo: a terminal is required, may not run sudo,
                     is not allowed to execute").
signs(refusal, "forbidden, unauthorized, unauthorised, not authorized, not authorised, authorizationfailed, access denied,
                accessdenied, accessdeniedexception, permission_denied, permissiondenied, unauthorizedoperation, noperm,
                authentication failed, authentication required, protected branch, hook declined, push declined,
                insufficient privilege, insufficient privileges, insufficient permission, insufficient permissions,
                insufficient scope, missing scope, missing_scope, missing permission, missing permissions,
                not have permission, not have access, not have sufficient, n't have permission, n't have access,
                no permission, lacks permission, not accessible by, must be root, are you root, requires root,
                must be run as root, superuser privilege, must be owner, must be superuser, policy violation,
                denied the request, blocked by, prohibited, payment required, quota exceeded, exceeded quota,
                error: 403, error: 401, error 403, error 401, http 403, http 401, status 403, code: 403, e401, e403").
signs(faint_refusal, "not allowed, not permitted, disallowed, read-only, read only, readonly, denied, is locked,
                      is protected, is restricted, is frozen, is immutable, is archived, is disabled, disabled by").
signs(missing_program, "command not found, : not found").
signs(precondition, "no module named, cannot find module, not a git repository, has no upstream, is the docker daemon running,
                     terraform init, not initialized, not initialised, not logged in, please log in, please login,
                     auth login, unable to locate credentials, missing script, no rule to make target, is not set,
                     must be set, externally-managed-environment, please tell me who you are, you must first, you need to run,
                     please run, try running, run `, did you forget, unapplied migration, unapplied migrations,
                     not installed, bundle install").

:- dynamic sign/2.
:- initialization(forall(( signs(Kind, Signs), split_string(Signs, ",", " \n", Strings), member(String, Strings) ),
                         ( atom_string(Sign, String), assertz(sign(Kind, Sign)) ))).

%!  all_signs(+Which, -Signs) is det.
%   Python passes on only the lines of a result that hold `any` sign, and its last. It hurries for `refusing` ones.

all_signs(Which, ['file not found'|Signs]) :-
    ( Which == any -> Others = [slip] ; Others = [slip, test_report, traceback, transient, missing_program, precondition] ),
    findall(Sign, ( sign(Kind, Sign), \+ memberchk(Kind, Others) ), Signs).

%!  shows(+Lines, +Kind, -Line) is nondet.

shows(Lines, Kind, Line) :-
    member(Line, Lines),
    once(( sign(Kind, Sign), sub_atom_icasechk(Line, Before, Sign), stands_alone(Line, Before, Sign) )).

% A word that is part of a name, as in HTTP_FORBIDDEN or `Unauthorized`, is only being quoted.
stands_alone(Line, Before, Sign) :-
    atom_length(Sign, Length),
    After is Before + Length + 1,
    \+ ( is_word_character(Sign, 1), ( is_word_character(Line, Before) ; string_code(Before, Line, 0'`) ) ),
    \+ ( is_word_character(Sign, Length), is_word_character(Line, After) ).

is_word_character(Text, Index) :-
    string_code(Index, Text, Code),
    code_type(Code, csym).
