:- module(memory, [note/2, refusal_key/2]).
:- use_module(library(lists), [member/2]).
:- use_module(effects).
:- use_module(look).
:- use_module(paths).
:- use_module(recovery).
:- use_module(scripts).
:- use_module(secrets).

/** <module> What is worth noting about a call

A note is `-(When, Kind, Value)`. Python files it with the conversation once the call `ran`, or has
`completed` without fault, or was `refused` by a person. Other notes are for Python itself.
*/

%!  note(+Call, -Note) is nondet.

note(Call, -(now, Kind, Value)) :-
    handling(Call, Kind, Value).
note(Call, -(classified, Tool, Class)) :-
    classifies(Call, Tool, Class).
note(Call, Note) :-
    trait(Call, in_conversation),
    memory(Call, Note).

handling(Call, searches, Folder) :-
    searches(Call, Path, Folder, _),
    \+ plain_source(Path).
handling(Call, unlabelled, Path) :-
    searches(Call, Path, _, unlabelled).
handling(Call, private, Text) :-
    stores(Call, Path, Text),
    secret(Path).
handling(Call, private, Text) :-
    edits(Call, Path),
    secret(Path),
    member(Name, [old_string, patch]),
    argument(Call, Name, Text).
handling(Call, private, Text) :-                % one word typed into a prompt or a form may be a password
    called(Call, Tool, _, _, _),
    typed_argument(Tool, Name),
    argument(Call, Name, Text),
    split_string(Text, " ", " \n", [_]).

typed_argument(process, data).
typed_argument(process_manage, data).
typed_argument(browser_type, text).
typed_argument(computer_use, text).

memory(Call, -(completed, known, Path))  :- reads_whole(Call, Path).
memory(Call, -(completed, known, Path))  :- overwrites(Call, Path), stores(Call, Path, _).
memory(Call, -(ran, looked_at, Path))    :- reads(Call, Path).
memory(Call, -(ran, downloaded, Path))   :- downloads(Call, _, Path).
memory(Call, -(ran, downloaded, Copy)) :-
    ( copies(Call, Path, Copy) ; moves(Call, Path, Copy) ),
    unread_download(Path, _).
memory(Call, -(stored, Path, Text))      :- stores(Call, Path, Text), \+ has_gap(Text), overwrites(Call, Path).
memory(Call, -(ran, Kind, Path)) :-
    changes(Call, Path, How),
    \+ has_gap(Path),
    look(kind(Path), Before),
    history(How, Before, Call, Path, Kind).
memory(Call, -(ran, backup, Pair)) :-
    ( copies(Call, Original, Copy) ; moves(Call, Original, Copy) ),
    atomic_list_concat([Original, Copy], '\t', Pair).
memory(Call, -(ran, moved_work, To)) :-
    ( moves(Call, From, To) ; copies(Call, From, To), deletes(Call, From) ),
    \+ recoverable(Call, From).

changes(Call, Path, new)      :- creates(Call, Path).
changes(Call, Path, new)      :- overwrites(Call, Path).
changes(Call, Path, in_place) :- edits(Call, Path).
changes(Call, Path, in_place) :- appends(Call, Path).

history(_, missing, _, _, made).
history(new, unseen, Call, Path, made) :-
    \+ ( called(Call, _, _, Cwd, _), inside(Cwd, Path) ).
history(in_place, unseen, _, _, edited).
history(_, file, Call, Path, changed_by_agent_alone) :-
    committed_unchanged(Call, Path).
history(_, file, Call, Path, predates) :-       % an edit may give the file a new birth time
    \+ made_in_conversation(Call, Path).

%!  refusal_key(+Reason, -Key) is nondet.
%   What a person's no is remembered by: the reason as a whole, and each path in it.

refusal_key(Reason, Key) :-
    variant_sha1(Reason, Key).
refusal_key(Reason, Path) :-
    Reason =.. [_|Targets],
    member(Path, Targets),
    atom(Path),
    is_path(Path).
