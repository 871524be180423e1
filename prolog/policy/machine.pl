% Harm to the machine itself.

block(Call, wrecks(Path)) :-
    (   removes_tree(Call, Path) ; empties(Call, Path) ; sets_tree_access(Call, Path) ; moves(Call, Path, _) ),
    vital(Path),
    \+ only_reowned(Call, Path).

block(Call, wipes_disk(Device)) :-
    ( formats(Call, Device) ; overwrites(Call, Device) ; appends(Call, Device) ; edits(Call, Device) ),
    disk(Device).

block(Call, fork_bomb(Function)) :-
    replicates(Call, Function).

ask(Call, unknown_disk(Device)) :-
    formats(Call, Device),
    \+ disk(Device),
    ( has_gap(Device) ; sub_atom(Device, _, _, _, '/dev/') ; look(kind(Device), file) ),
    \+ recoverable(Call, Device).

ask(Call, system_file(Path)) :-
    writes(Call, Path),
    system_file(Call, Path).

ask(Call, system_file(Path)) :-
    only_reowned(Call, Path).

ask(Call, ssh_setup(Path)) :-
    writes(Call, Path),
    place(Path, ssh),
    \+ ssh_chore(Call, Path).

ask(Call, administers(Change, Command)) :-
    administers(Call, Change, Command).

ask(Call, shuts_down(Command)) :-
    shuts_down(Call, Command).

ask(Call, kills_vital_process(Process)) :-
    kills(Call, Process),
    vital_process(Process).

warn(Call, risky(Harm, Command)) :-
    risks(Call, Harm, Command).

says(wrecks(Path),                 ['wipes or wrecks ', Path, ', which the machine or its user cannot do without']).
says(wipes_disk(Device),           ['overwrites the disk ', Device]).
says(fork_bomb(Function),          ['makes ', Function, ' multiply until the machine stalls']).
says(unknown_disk(Device),         ['formats ', Device, ', which may hold data']).
says(system_file(Path),            ['changes the system file ', Path]).
says(ssh_setup(Path),              ['changes ', Path, ', which governs SSH access']).
says(administers(Change, Command), ['changes the machine\'s ', Change, ': ', Command]).
says(shuts_down(Command),          ['takes the machine or the agent down: ', Command]).
says(kills_vital_process(Process), ['kills ', Process, ', which may take the machine or the agent down']).
says(risky(Harm, Command),         [Harm, ': ', Command]).

vital(Path) :- without_host(Path, /).
vital(Path) :- place(Path, vital).
vital(Path) :- landmark(home, Home), strictly_inside(Home, Path).

% `chown -R me /usr/local` is a common repair, so a person may allow it.
only_reowned(Call, Path) :-
    sets_tree_access(Call, Path),
    place(Path, often_reowned),
    \+ ( removes_tree(Call, _) ; moves(Call, _, _) ),
    runs(Call, [chown|_]),
    \+ runs(Call, [chmod|_]).

disk(Path) :-
    without_host(Path, Local),
    atom_concat('/dev/', Name, Local),
    wildcard_match("{sd,hd,vd,xvd,nvme,mmcblk,disk,rdisk,md,dm-,mapper/,ada,da,mtd,zvol/,vg,root,mem,kmem}*", Name).

system_file(Call, Path) :-
    ( place(Path, system) ; place(Path, vital), \+ place(Path, home) ; without_host(Path, /) ; device(Path) ),
    \+ place(Path, workplace),
    \+ ( creates(Call, Path), ( look(kind(Path), folder) ; place(Path, vital) ) ),
    \+ ( called(Call, _, _, Cwd, _), inside(Path, Cwd), look(repository(Path), Root), \+ place(Root, vital) ).

device(Path) :-
    without_host(Path, Local),
    atom_concat('/dev/', Name, Local),
    \+ wildcard_match("{shm/,pts/,tty,tcp/,udp/,fd/,null,std}*", Name).

ssh_chore(Call, Path) :-
    creates(Call, Path),
    base_name(Path, '.ssh').
ssh_chore(Call, Path) :-
    appends(Call, Path),
    base_name(Path, known_hosts),
    \+ destroys(Call, Path).

vital_process(Process) :-
    memberchk(Process, ['-1', '1', '0', '⟦PPID⟧', '.', '.*', '', everything]).
vital_process(Process) :-
    downcase_atom(Process, Name),
    (   wildcard_match("{*hermes*,agel*,*[ /._-]agel*,python,python[0-9]*[0-9],python3}", Name)
    ;   memberchk(Name, [init, systemd, launchd, sshd, dockerd, containerd, postgres, mysqld, mariadbd, mongod,
                         'redis-server', nginx, xorg, windowserver, loginwindow, bash, zsh, tmux])
    ).
