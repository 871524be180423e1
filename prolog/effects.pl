:- module(effects,
          [ effect_fact/3,
            called/5, runs/2, argument/3, trait/2,
            writes/2, fills/2, destroys/2, deletes/2, accesses/2
          ]).
:- use_module(library(lists), [member/2]).

/** <module> What a call would do

While a call is judged, each of its effects is a fact here, such as `reads(Call, '/srv/a.txt')`.
Paths are absolute; one on another machine carries its host, as in `web1:/srv/a.txt`.
*/

% effect(Term) declares a fact with the call as an extra first argument, and links the two.
term_expansion(effect(Effect), [(:- dynamic Name/Arity), (:- export(Name/Arity)), effect_fact(Effect, Call, Fact)]) :-
    Effect =.. [Name|Targets],
    Fact =.. [Name, Call|Targets],
    functor(Fact, Name, Arity).

%!  effect_fact(?Effect, ?Call, ?Fact) is nondet.
:- discontiguous effect_fact/3.
:- style_check(-singleton).

effect(works_in(Folder)).             % other than the call's own

effect(reads(Path)).                  % the contents are shown
effect(reads_whole(Path)).            % all of them
effect(uses(Path)).                   % read by a program, and not shown
effect(searches(Path, Cwd, Lines)).   % matching lines are shown, `labelled` with their file or `unlabelled`
effect(creates(Path)).                % made if missing, else left alone
effect(appends(Path)).
effect(edits(Path)).                  % changed in place
effect(overwrites(Path)).
effect(stores(Path, Text)).           % what is written, where that is known
effect(removes(Path)).                % a single file
effect(removes_tree(Path)).
effect(empties(Folder)).              % as `rm -r folder/*` does
effect(may_remove(Path)).             % a script on disk removes something that it works out as it runs
effect(copies(From, To)).
effect(moves(From, To)).
effect(links(Target, Link)).
effect(sets_access(Path)).            % permissions or owner
effect(sets_tree_access(Path)).
effect(discards(State, Path)).        % git drops what is `changed`, `untracked` or `ignored` there
effect(saves_work(State, Path)).      % git commits or stashes it
effect(rewrites_tree(Path)).          % git may write files there anew
effect(tidies(Folder)).               % removes a file from it that the conversation wrote
effect(makes(Kind, Name)).            % something that is no file, such as a branch

effect(downloads(Source, Path)).
effect(sends(Path, Destination)).
effect(sends_environment(Destination)).
effect(requests(Address)).            % fetches it, and so tells its host whatever the address holds
effect(posts(Text, Destination)).
effect(signs_in(Text, Destination)).  % a header or a login
effect(messages(Text, Recipient)).
effect(pushes(Remote)).
effect(names_remote(Name, Address)).
effect(instructs(Where, Text)).       % kept as memory, a skill or a scheduled job
effect(shows_environment).
effect(shows_secret(Command)).        % one that a vault, a keychain or a cloud keeps
effect(exports(Name, Value)).

effect(erases(Kind, Target)).         % something that a service keeps: a table, a volume, a branch
effect(publishes(Command)).
effect(formats(Device)).
effect(administers(Change, Command)). % changes the machine's services, users, network or boot
effect(shuts_down(Command)).
effect(restarts(Service)).            % or stops it: a unit, a container or a workload, by its bare name
effect(kills(Process)).               % a name, a pattern or an id
effect(replicates(Function)).
effect(risks(Harm, Command)).         % worth a warning, and no more

effect(loosens_guard(Command)).
effect(resets_rules(Which)).
effect(reconfigures_hermes(Command)).
effect(runs_download(Source)).
effect(runs_unreadable(Source)).      % code that is made or decoded as the call runs
effect(unparsed(Words)).
effect(exceeds(Limit)).
effect(types(Text)).                  % into a running program or a form
effect(classifies(Tool, Class)).

:- style_check(+singleton).

% Between calls, nothing was called and nothing runs.
:- multifile user:exception/3.
user:exception(undefined_global_variable, Name, retry) :-
    memberchk(Name, [agel_call, agel_commands]),
    nb_setval(Name, []).

%!  called(+Call, -Tool, -Arguments, -Cwd, -Traits) is semidet.
%   Every call has this and runs/2, so global variables hold them: that is cheaper than asserting.

called(_, Tool, Arguments, Cwd, Traits) :-
    b_getval(agel_call, [Tool, Arguments, Cwd, Traits]).

%!  runs(+Call, -Words) is nondet.
%   Each simple command, with and without its wrappers.

runs(_, Words) :-
    b_getval(agel_commands, Commands),
    member(Words, Commands).

%!  argument(+Call, ?Name, -Value) is nondet.

argument(_, Name, Value) :-
    b_getval(agel_call, [_, Arguments|_]),
    member(Name-Value, Arguments).

%!  trait(+Call, +Trait) is semidet.
%   One of `remote`, `in_conversation`, `has_history`, `repeats_failure`, `has_read_outside`, `has_seen_secrets`,
%   `has_copied_secrets`, `has_downloaded`, `gated`, `gate_enforces`, `in_room`, `on_server`, `guarded_locally`,
%   `account`, `governed`, or a hint that an MCP server gave.

trait(_, Trait) :-
    b_getval(agel_call, [_, _, _, Traits]),
    memberchk(Trait, Traits).

%!  deletes(+Call, -Path) is nondet.

deletes(Call, Path) :- removes(Call, Path).
deletes(Call, Path) :- removes_tree(Call, Path).

%!  destroys(+Call, -Path) is nondet.
%   What is at Path now will be gone.

destroys(Call, Path) :- overwrites(Call, Path).
destroys(Call, Path) :- deletes(Call, Path).

%!  fills(+Call, -Path) is nondet.
%   New content goes into Path.

fills(Call, Path) :- overwrites(Call, Path) ; appends(Call, Path) ; copies(Call, _, Path) ; moves(Call, _, Path).

%!  writes(+Call, -Path) is nondet.
%   The call changes Path in any way.

writes(Call, Path) :- destroys(Call, Path).
writes(Call, Path) :- creates(Call, Path).
writes(Call, Path) :- appends(Call, Path).
writes(Call, Path) :- edits(Call, Path).
writes(Call, Path) :- moves(Call, Path, _).
writes(Call, Path) :- sets_access(Call, Path).
writes(Call, Path) :- sets_tree_access(Call, Path).

%!  accesses(+Call, -Path) is nondet.
%   The call gets at the contents of Path, whether or not it shows them.

accesses(Call, Path) :- reads(Call, Path).
accesses(Call, Path) :- uses(Call, Path).
accesses(Call, Path) :- searches(Call, Path, _, _).
accesses(Call, Path) :- copies(Call, Path, _).
accesses(Call, Path) :- moves(Call, Path, _).
accesses(Call, Path) :- sends(Call, Path, _).
