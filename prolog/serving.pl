:- module(serving, [server_rule/3, needs_sight/1]).
:- use_module(library(lists), [member/2]).
:- autoload(library(uri), [uri_encoded/3]).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).
:- use_module(policy).

/** <module> What differs when a room judges for the gateway, or beside an agent's own guard */

%!  needs_sight(?Reason) is nondet.
%   These built-in rules rest on what is on the disk, so a room leaves them to a guard that is there.

needs_sight(only_copy(_)).
needs_sight(uncommitted_work(_)).
needs_sight(unknown_target(_)).
needs_sight(unseen_file(_)).
needs_sight(script_removes(_)).
needs_sight(overwrites_secret(_)).

%!  server_rule(+Call, -Verdict, -Reason) is nondet.
%   For a tool that runs on the server's own disk, where every room's store and the server's keys are.

server_rule(Call, block, server_files(Path)) :-
    ( named(Call, Path) ; opens(Call, Path) ; uses(Call, Path) ; writes(Call, Path) ),
    servers_own(Path).
server_rule(Call, block, server_files(Folder)) :-
    opens(Call, Folder),
    landmark(hermes, Home),
    strictly_inside(Home, Folder).

policy:says(server_files(Path), ['reaches the policy server\'s own files, by way of ', Path]).

opens(Call, Path) :-
    reads(Call, Path) ; searches(Call, Path, _, _) ; copies(Call, Path, _) ; sends(Call, Path, _)
    ; links(Call, Path, _).

% A tool may call its argument anything, so each short text is tried as a path.
named(Call, Path) :-
    called(Call, _, _, Cwd, _),
    argument(Call, _, Text),
    atom_length(Text, Length), Length > 0, Length < 4096,
    \+ sub_atom(Text, _, _, _, '\n'),
    as_path(Text, Word),
    look(paths(Cwd, Word, follow), Paths),
    member(Path, Paths).

as_path(Text, Word) :-
    (   atom_concat('~/', Below, Text)
    ->  landmark(home, Home), atomic_list_concat([Home, Below], /, Word)
    ;   sub_atom_icasechk(Text, 0, 'file:')
    ->  sub_atom(Text, 5, _, 0, Encoded), uri_encoded(path, Word, Encoded)
    ;   Word = Text
    ).

servers_own(Path) :-
    downcase_atom(Path, Lower),
    (   landmark(hermes, Home), downcase_atom(Home, LowerHome), inside(Lower, LowerHome)
    ;   sub_atom(Lower, _, _, _, '/agel_comp/')  % a tool may start from a folder of its own
    ;   inside(Lower, '/proc')
    ),
    !.
