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

abbreviates("git/reset git/checkout git/restore git/switch git/clean git/push git/branch git/rm git/gc").

% Uncommitted work

act("git/reset", Cmd, Act) :-
    has(Cmd, "--hard"),
    (   Act = discards(changed, :/)
    ;   operands(Cmd, [Commit]), \+ memberchk(Commit, ['HEAD', @]),
        described(Cmd, Command), Act = risks('leaves any later commits to the reflog', Command)
    ).

value_options("git/checkout", "-b -B --orphan --conflict").
act("git/checkout", Cmd, Act) :-
    arguments(Cmd, Arguments),
    operands(Cmd, Operands),
    \+ has(Cmd, "--ours --theirs"),             % these settle a merge, whose sides are both committed
    (   append(_, [--, First|Others], Arguments)
    ->  member(Word, [First|Others]), Act = discards(changed, Word)
    ;   has(Cmd, "-f --force"), \+ Operands = [_, _|_]
    ->  Act = discards(changed, :/)
    ;   \+ has(Cmd, "-b -B --orphan --detach"),
        Operands = [First|Others],
        ( Act = restores(First) ; member(Word, Others), Act = discards(changed, Word) )
    ).

value_options("git/restore", "-s --source").
act("git/restore", Cmd, discards(changed, Word)) :-
    \+ fits(Cmd, "-S|--staged !-W|--worktree"),
    \+ has(Cmd, "--ours --theirs"),
    operand(Cmd, Word).

act("git/switch", Cmd, discards(changed, :/)) :-
    has(Cmd, "-f --force --discard-changes").
act("git/checkout-index", Cmd, discards(changed, :/)) :-
    has(Cmd, "-f --force").
act("git/read-tree", Cmd, discards(changed, :/)) :-
    fits(Cmd, "-u --reset").

value_options("git/clean", "-e --exclude").
harmless("git/clean", "-n|--dry-run").
act("git/clean", Cmd, discards(State, Word)) :-
    ( operand(Cmd, Word) *-> true ; Word = '.' ),
    ( \+ has(Cmd, "-X"), State = untracked ; has(Cmd, "-x -X"), State = ignored ).

harmless("git/rm", "-n|--dry-run|--cached").
act("git/rm", Cmd, Act) :-
    operand(Cmd, Word),
    ( has(Cmd, "-f --force") -> Act = discards(changed, Word) ; Act = edits(Word) ).

act("git/mv", Cmd, Act) :-
    transfer(Cmd, moves, moves_into, Move),
    ( has(Cmd, "-f --force") -> Act = Move ; Act = keeps_existing(Move) ).

act("git/worktree", Cmd, Act) :-
    fits(Cmd, "remove -f|--force"),
    operands(Cmd, [_, Word]),
    ( Act = discards(changed, Word) ; Act = discards(untracked, Word) ).

command("git/submodule", "deinit -f|--force", erases('uncommitted submodule')).
act("git/submodule", Cmd, Act) :-
    arguments(Cmd, Arguments),
    append(_, [foreach|Rest], Arguments),
    ( Rest = ['--recursive'|Words] -> true ; Words = Rest ),
    as_line(Words, Act).

command("git/stash", "clear", erases(stashed)).
command("git/stash", "drop", erases(stashed)).

% History

value_options("git/push", "-o --push-option --repo --receive-pack").
harmless("git/push", "-n|--dry-run").
command("git/push", "-f|--force|--mirror|--prune|-d|--delete", erases('remote history')).
command("git/push", "* ... +*|:?*", erases('remote history')).
command("git/push", "--force-with-lease * ... main|master|trunk|develop|production|release*|*:main|*:master",
        erases('remote history')).
command("git/push", "--force-with-lease", risks('rewrites a remote branch')).

command("git/branch", "-D|-M", erases('unmerged branch')).
command("git/branch", "-d|--delete -f|--force", erases('unmerged branch')).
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
