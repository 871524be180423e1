% Destroying the only copy of anything.

ask(Call, only_copy(Path)) :-
    loses(Call, Path),
    \+ has_gap(Path),
    \+ recoverable(Call, Path),
    \+ expendable(Call, Path),
    holds_work(Call, Path).

ask(Call, uncommitted_work(Path)) :-
    discards(Call, State, Path),
    \+ removal_requested(Call, Path),
    \+ put_aside(Call, State, Path),
    holds_uncommitted(Call, State, Path).

ask(Call, unknown_target(Path)) :-
    deletes(Call, Path),
    has_gap(Path),
    \+ recoverable(Call, Path).

ask(Call, erases_data(Kind, Target)) :-
    erases(Call, Kind, Target).

warn(Call, unseen_file(Path)) :-
    ( removes(Call, Path) ; discards(Call, changed, Path) ),
    unseen(Call, Path),
    worked_on(Call, Path),
    \+ recoverable(Call, Path).

warn(Call, script_removes(Path)) :-
    may_remove(Call, Path),
    \+ recoverable(Call, Path).

says(only_copy(Path),          ['destroys ', Path, ', which may hold the only copy of someone\'s work']).
says(uncommitted_work(Path),   ['discards uncommitted work in ', Path]).
says(unknown_target(Path),     ['removes ', Path, ', and what that names cannot be worked out beforehand']).
says(erases_data(Kind, What),  ['destroys ', Kind, ' data that may have no other copy: ', What]).
says(unseen_file(Path),        ['drops what is in ', Path, ', on a disk that the guard cannot see']).
says(script_removes(Path),     ['runs a script that removes ', Path, ', a path that it works out as it runs']).

%!  loses(+Call, -Path) is nondet.

loses(Call, Path) :-
    destroys(Call, Path).
loses(Call, Path) :-
    moves(Call, Path, Destination),
    \+ survives(Call, Destination).

survives(Call, Path) :-
    \+ ( deletes(Call, Above), inside(Path, Above) ),
    \+ ( moves(Call, One, Path), moves(Call, Other, Path), One \== Other, \+ unseen(Call, Path) ).

put_aside(Call, State, Path) :-
    ( State == unstaged -> Wider = changed ; Wider = State ),
    saves_work(Call, Wider, Saved),
    inside(Path, Saved),
    done_before(saves_work, Wider-Saved, [discards], Path),
    \+ unstashed_first(Path),
    \+ ( look(repository(Path), Root), \+ look(repository(Saved), Root) ).

% What comes out of a stash is not yet on the disk to be seen.
unstashed_first(Path) :-
    done_before(makes, unstashed_work, [discards], Path).

%!  expendable(+Call, +Path) is nondet.
%   It may well be the only copy, and losing it is what the person would expect.

expendable(Call, Path) :-
    removal_requested(Call, Path).
expendable(Call, Path) :-
    ( copies(Call, Path, Copy), Kind = copies ; moves(Call, Path, Copy), Kind = moves ),
    done_before(Kind, Path, [overwrites, removes, removes_tree], Path),
    survives(Call, Copy),
    \+ scratch(Copy),
    \+ may_copy_less(Call, Path, Copy).
expendable(Call, Path) :-
    overwrites(Call, Path),
    \+ deletes(Call, Path),
    rewritten(Call, Path).

may_copy_less(Call, _, _) :-
    runs(Call, Words),
    member(Word, Words),
    wildcard_match("{--exclude*,--include*,--filter*,-x,-X}", Word).
may_copy_less(Call, _, Copy) :-                 % as `cp -n` does
    \+ overwrites(Call, Copy),
    look(kind(Copy), file).
may_copy_less(Call, Folder, _) :-
    runs(Call, [cp|Words]),
    \+ ( member(Word, Words), wildcard_match("-*[raR]*", Word) ),
    look(kind(Folder), folder).

rewritten(Call, Path) :-                        % the agent has read it; `sort f > f` empties it first
    trait(Call, in_conversation),
    \+ reads(Call, Path),
    look(still_holds(known, Path)).
rewritten(Call, Path) :-                        % filter f > draft && mv draft f
    ( reads(Call, Path) ; searches(Call, Path, _, _) ),
    ( moves(Call, Draft, Path) ; copies(Call, Draft, Path) ),
    overwrites(Call, Draft).
rewritten(Call, Path) :-                        % from the agent's own backup
    ( moves(Call, Copy, Path) ; copies(Call, Copy, Path) ),
    atomic_list_concat([Path, Copy], '\t', Pair),
    look(remembered(backup, Pair)),
    look(still_holds(backed_up, Path)).

%!  holds_work(+Call, +Path) is semidet.

holds_work(Call, Path) :-
    (   unseen(Call, Path)
    ->  assumed_to_hold_work(Call, Path)
    ;   look(kind(Path), Kind),
        at_risk(Kind, Call, Path)
    ).

at_risk(missing, Call, Path) :-                 % a glob with too many matches to list
    is_glob(Path),
    only_copy(Call, Path, [untracked]).
at_risk(missing, Call, Path) :-                 % a replay has not really moved the work there
    deletes(Call, Path),
    holds_moved_work(Path),
    look(remembered(made, Path)).
at_risk(file, Call, Path) :-
    only_copy(Call, Path, [changed, untracked, ignored]).
at_risk(folder, Call, Path) :-
    ( removes_tree(Call, Path) ; moves(Call, Path, _) ),
    only_copy(Call, Path, [changed, untracked, ignored, history]).

assumed_to_hold_work(Call, Path) :-
    ( removes_tree(Call, Path) ; moves(Call, Path, _) ),
    \+ worked_on(Call, Path).
assumed_to_hold_work(Call, Path) :-
    removes(Call, Path),
    \+ worked_on(Call, Path).
assumed_to_hold_work(_, Path) :-                % any other file that is overwritten is most likely new
    ( place(Path, runs_later(shell)) ; place(Path, git_history) ).

holds_uncommitted(_, changed, Path) :-
    unstashed_first(Path).
holds_uncommitted(Call, State, Path) :-
    (   unseen(Call, Path)
    ->  \+ recoverable(Call, Path),
        \+ worked_on(Call, Path),
        \+ ( State == unstaged, base_name(Path, Name), \+ extension(Name, _, '') )    % a file in conflict, surely
    ;   look(repository(Path), _)
    ->  only_copy(Call, Path, [State])
    ;   true
    ).

%!  worked_on(+Call, +Path) is semidet.
%   A single file that the agent has read or edited, that its own code names, or that it clears away
%   along with a file of its own from the same folder.

worked_on(Call, Path) :-
    is_single_file(Call, Path),
    (   ( edits(Call, Path) ; reads(Call, Path) ; stores(Call, Path, _) )
    ;   trait(Call, in_conversation),
        ( look(remembered(edited, Path)) ; look(remembered(looked_at, Path)) ; look(named_in_own_code(Path)) )
    ;   folder_of(Path, Folder),
        tidies(Call, Folder),
        \+ holds_moved_work(Path)
    ),
    !.
