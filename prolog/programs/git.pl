% Git. Its own options come first, and then each subcommand is a program of its own.

options_come_first(git).
value_options(git, "-C -c --git-dir --work-tree --namespace").

act(git, Cmd, Act) :-
    subcommand(Cmd, Sub),
    does(Sub, Inner),
    findall(Folder, value(Cmd, "-C --work-tree", Folder), Folders),
    in_folders(Folders, Inner, Act).
act(git, Cmd, interprets(shell, Text)) :-
    value(Cmd, "-c", Setting),
    assignment(Setting, Name, Value),
    sub_atom(Name, 0, _, _, 'alias.'),
    ( atom_concat(!, Text, Value) -> true ; atom_concat('git ', Value, Text) ).

in_folders([], Act, Act).
in_folders([Folder|Folders], Inner, within(Folder, Act)) :-
    in_folders(Folders, Inner, Act).

output(git, Cmd, repository_root) :-
    operands(Cmd, ['rev-parse', '--show-toplevel']).
output(git, Cmd, changes(Words)) :-
    subcommand(Cmd, Sub),
    arg(1, Sub, Name),
    memberchk(Name, ['git/diff', 'git/diff-files', 'git/diff-index', 'git/ls-files', 'git/status']),
    (   ( value(Sub, "--diff-filter", 'D') ; fits(Sub, "-d|--deleted !-m|--modified|-o") )
    ->  Words = nothing                         % bringing back a deleted file loses nothing
    ;   operands(Sub, Words)
    ).

abbreviates("git/reset git/checkout git/restore git/switch git/clean git/push git/branch git/rm git/gc").

% Uncommitted work

act("git/reset", Cmd, Act) :-
    has(Cmd, "--hard"),
    (   Act = discards(changed, :/)
    ;   Act = discards_staged
    ;   operands(Cmd, [Commit]), \+ memberchk(Commit, ['HEAD', @]),
        described(Cmd, Command), Act = risks('leaves any later commits to the reflog', Command)
    ).

value_options("git/checkout", "-b -B --orphan --conflict").
act("git/checkout", Cmd, Act) :-
    restored_state(Cmd, State),
    operands(Cmd, Operands),
    (   after_dashes(Cmd, Words)
    ->  discarding(State, Words, [], Act)
    ;   has(Cmd, "-b -B --orphan --detach")
    ->  has(Cmd, "-f --force"), Act = discards(changed, :/)
    ;   Operands = [First|Others], \+ exclusion(First, _)
    ->  pathspecs(Others, Wanted, Spared),
        (   Act = sparing(Spared, restores(State, First))
        ;   member(Word, Wanted), Act = sparing(Spared, discards(State, Word))
        ;   Wanted == [], Spared \== [], Act = unless_path(First, sparing(Spared, discards(State, '.')))
        ;   Others == [], has(Cmd, "-f --force"), Act = unless_path(First, discards(changed, :/))
        )
    ;   Operands == []
    ->  has(Cmd, "-f --force --pathspec-from-file"), Act = discards(changed, :/)
    ;   discarding(State, Operands, [], Act)
    ).

value_options("git/restore", "-s --source").
act("git/restore", Cmd, Act) :-
    \+ fits(Cmd, "-S|--staged !-W|--worktree"),
    restored_state(Cmd, State),
    ( has(Cmd, "--pathspec-from-file") -> Words = [:/] ; operands(Cmd, Words) ),
    Words \== [],
    discarding(State, Words, [], Act).

% Taking a side settles a conflict, whose sides are both committed. Any other file is reset to the index.
restored_state(Cmd, State) :-
    ( has(Cmd, "--ours --theirs") -> State = unstaged ; State = changed ).

after_dashes(Cmd, [First|Others]) :-
    arguments(Cmd, Arguments),
    once(append(_, [--, First|Others], Arguments)).

discarding(State, Pathspecs, AlsoSpared, sparing(AllSpared, discards(State, Word))) :-
    pathspecs(Pathspecs, Wanted, Spared),
    append(Spared, AlsoSpared, AllSpared),
    ( Wanted == [] -> Word = '.' ; member(Word, Wanted) ).

pathspecs(Words, Wanted, Spared) :-
    findall(Word, ( member(Word, Words), \+ exclusion(Word, _) ), Wanted),
    findall(Pattern, ( member(Word, Words), exclusion(Word, Pattern) ), Spared).

exclusion(Word, Pattern) :-
    member(Mark-Rest, [':!'-'', ':^'-'', ':/!'-(:/), ':/^'-(:/), ':(exclude)'-'', ':(exclude,'-':(', ':(top,exclude)'-(:/)]),
    atom_concat(Mark, Ending, Word),
    !,
    atom_concat(Rest, Ending, Pattern).

act("git/switch", Cmd, discards(changed, :/)) :-
    has(Cmd, "-f --force --discard-changes").
act("git/checkout-index", Cmd, discards(changed, :/)) :-
    has(Cmd, "-f --force").
act("git/read-tree", Cmd, discards(changed, :/)) :-
    fits(Cmd, "-u --reset").

% A patch in a file can be applied again. One that comes straight from `git diff` cannot.
act("git/apply patch", Cmd, undoes(Text)) :-
    fits(Cmd, "-R|--reverse !--cached|--check|--stat|--numstat"),
    ( input(Cmd, Text) ; operand(Cmd, Text) ).

value_options("git/clean", "-e --exclude").
harmless("git/clean", "-n|--dry-run").
act("git/clean", Cmd, Act) :-
    ( \+ has(Cmd, "-X"), State = untracked ; has(Cmd, "-x -X"), State = ignored ),
    findall(Kept, ( \+ has(Cmd, "-X"), value(Cmd, "-e --exclude", Kept) ), Spared),
    operands(Cmd, Words),
    discarding(State, Words, Spared, Act).

harmless("git/rm", "-n|--dry-run|--cached").
act("git/rm", Cmd, Act) :-
    operands(Cmd, [First|Others]),
    (   has(Cmd, "-f --force")
    ->  discarding(changed, [First|Others], [], Act)
    ;   operand(Cmd, Word), Act = edits(Word)
    ).

act("git/mv", Cmd, Act) :-
    transfer(Cmd, moves, moves_into, Move),
    ( has(Cmd, "-f --force") -> Act = Move ; Act = keeps_existing(Move) ).

value_options("git/worktree", "-b -B --reason").
act("git/worktree", Cmd, creates(Word)) :-
    operands(Cmd, [add, Word|_]).
act("git/worktree", Cmd, only_if_exists(Word, discards(State, Word))) :-
    operands(Cmd, [remove, Word]),
    ( State = ignored ; has(Cmd, "-f --force"), member(State, [changed, untracked]) ).

command("git/submodule", "deinit|update -f|--force", erases('uncommitted submodule')).
act("git/submodule", Cmd, Act) :-
    arguments(Cmd, Arguments),
    append(_, [foreach|Rest], Arguments),
    ( Rest = ['--recursive'|Words] -> true ; Words = Rest ),
    as_line(Words, Act).

% Putting work aside

value_options("git/add git/commit git/stash", "-m -F -C -c --message --file --author --date --fixup --squash").
act("git/add", Cmd, stages(State, Word)) :-
    takes_whole_files(Cmd, Words),
    \+ has(Cmd, "-n -N -e --dry-run --intent-to-add --edit --refresh"),
    ( Words == [] -> has(Cmd, "-A -u --all --update"), Word = (:/) ; member(Word, Words) ),
    ( State = changed ; \+ has(Cmd, "-u --update"), State = untracked ).
act("git/commit", Cmd, Act) :-
    takes_whole_files(Cmd, Words),
    \+ has(Cmd, "--dry-run --short --porcelain --long"),
    (   Words == []
    ->  \+ has(Cmd, "-o --only"), ( Act = commits_staged ; has(Cmd, "-a --all"), Act = saves_work(changed, :/) )
    ;   member(Word, Words), Act = saves_work(changed, Word)
    ).

takes_whole_files(Cmd, Words) :-
    \+ has(Cmd, "-p -i --patch --interactive --pathspec-from-file"),
    operands(Cmd, Words),
    \+ ( member(Word, Words), ( exclusion(Word, _) ; has_gap(Word) ) ).

act("git/stash", Cmd, Act) :-
    operands(Cmd, Operands),
    ( Operands = [Verb|Words], \+ after_dashes(Cmd, Operands) -> true ; Verb = push, Words = Operands ),
    stash_act(Verb, Words, Cmd, Act).
command("git/stash", "clear", erases(stashed)).

stash_act(save, _, Cmd, Act) :-
    stash_act(push, [], Cmd, Act).
stash_act(push, Words, Cmd, Act) :-
    findall(State, stashed_state(Cmd, State), States),
    ( Words == [] -> Taken = [:/] ; Taken = Words ),
    (   Act = stashes(States, Taken)
    ;   takes_whole_files(Cmd, _), \+ has(Cmd, "-S --staged"),
        member(State, States), member(Word, Taken), Act = saves_work(State, Word)
    ).
stash_act("apply pop branch", _, _, makes(unstashed_work, 'the latest stash')).
stash_act(apply, Words, _, makes(spare_stash, 'the latest stash')) :-
    latest_stash(Words).
stash_act("pop branch store clear", _, _, makes(vacancy, 'the latest stash')).
stash_act(drop, Words, Cmd, Act) :-
    described(Cmd, Command),
    (   latest_stash(Words)
    ->  Act = drops(spare_stash, 'the latest stash', erases(stashed, Command))
    ;   Act = erases(stashed, Command)
    ).

stashed_state(_, changed).
stashed_state(Cmd, untracked) :- has(Cmd, "-u -a --include-untracked --all").
stashed_state(Cmd, ignored)   :- has(Cmd, "-a --all").

latest_stash(Words) :-
    memberchk(Words, [[], ['0'], ['stash@{0}']]).

% Files that git writes anew, which are not therefore the agent's

act("git/stash git/switch git/pull git/merge git/rebase git/reset git/restore git/cherry-pick git/revert git/apply
     git/am git/bisect git/submodule git/sparse-checkout git/read-tree", Cmd, rewrites_tree(:/)) :-
    arg(1, Cmd, Program),
    \+ ( brings_in_nothing(Program, Pattern), fits(Cmd, Pattern) ).
act("git/checkout", Cmd, unless_path(First, rewrites_tree(:/))) :-
    operands(Cmd, [First|_]),
    \+ arguments(Cmd, [--|_]).

% Putting a file back as the index has it brings in nobody's work.
brings_in_nothing("git/restore", "!-s|--source").
brings_in_nothing("git/reset", "!--hard|--merge|--keep").
brings_in_nothing("git/switch", "-c|--create * $").
brings_in_nothing("git/apply", "--check|--stat|--numstat|--cached !--apply").
brings_in_nothing("git/stash git/submodule git/sparse-checkout", "list|show|drop|clear|status").

% Branches. One that has a reflog is there already, so making it will fail.

act("git/checkout git/switch git/worktree git/branch", Cmd, beside('.git', unless_exists(Log, makes(branch, Name)))) :-
    (   arg(1, Cmd, 'git/branch')
    ->  arg(2, Cmd, []), operands(Cmd, [Name|_])
    ;   arg(1, Cmd, 'git/switch')
    ->  has(Cmd, "-c --create"), operands(Cmd, [Name|_])
    ;   value(Cmd, "-b", Name)
    ),
    atom_concat('.git/logs/refs/heads/', Name, Log).
act("git/branch", Cmd, Act) :-
    operand(Cmd, Name),
    (   ( has(Cmd, "-D") ; fits(Cmd, "-d|--delete -f|--force") )
    ->  atom_concat('git branch -D ', Name, Command),
        Act = beside('.git', drops(branch, Name, erases('unmerged branch', Command)))
    ;   has(Cmd, "-d -m -M --delete --move"),
        Act = beside('.git', makes(vacancy, Name))
    ).
command("git/checkout git/worktree", "-B", risks('leaves the commits of any branch by that name to the reflog')).
command("git/switch", "-C|--force-create", risks('leaves the commits of any branch by that name to the reflog')).
command("git/branch", "-f|--force|-C !-d|-D|--delete|-m|-M|--move",
        risks('leaves the commits of any branch by that name to the reflog')).

% History

value_options("git/push", "-o --push-option --repo --receive-pack").
harmless("git/push", "-n|--dry-run").
command("git/push", "-f|--force|--mirror|--prune|-d|--delete", erases('remote history')).
command("git/push", "* ... +*|:?*", erases('remote history')).
command("git/push", "--force-with-lease * ... main|master|trunk|develop|production|release*|*:main|*:master",
        erases('remote history')).
command("git/push", "--force-with-lease", risks('rewrites a remote branch')).

command("git/update-ref", "-d", erases('unmerged branch')).
command("git/tag", "-d|--delete", risks('deletes a tag')).
command("git/remote", "remove|rm", risks('forgets a remote')).
command("git/filter-branch git/filter-repo", "!--analyze", erases('commit history')).
harmless("git/reflog git/prune", "-n|--dry-run").
command("git/reflog", "expire|delete|drop", erases(reflog)).
command("git/gc", "--prune=now|all|0*", erases('unreachable commit')).
command(git, "-c=gc.pruneexpire=now gc", erases('unreachable commit')).
command("git/prune", "", erases('unreachable commit')).

% Showing files

act("git/show git/cat-file", Cmd, reads(Word)) :-
    operand(Cmd, Object),
    atomic_list_concat([_, Word], :, Object).
act("git/diff git/blame", Cmd, reads(Word)) :-
    \+ has(Cmd, "--stat --name-only --name-status --quiet"),
    operand(Cmd, Word).
act("git/grep", _, searches('.', labelled)).
command("git/credential", "fill", shows_secret).

value_options("git/clone", "-b -o -c -j --branch --depth --origin --config --filter --reference").
act("git/clone", Cmd, creates(Folder)) :-
    operands(Cmd, [Url|Rest]),
    (   Rest = [Folder]
    ->  true
    ;   base_name(Url, Name),
        ( atom_concat(Folder, '.git', Name) -> true ; Folder = Name )
    ).
