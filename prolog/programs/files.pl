% Programs that make, move and remove files.

abbreviates("rm mv cp ln install shred truncate chmod chown chgrp tee mkdir touch").
bsd_too("rm mv cp ln chmod chown chgrp unlink cat").
alias(grm, rm).
alias(gmv, mv).
alias(gcp, cp).

act(rm, Cmd, Act) :-
    operand(Cmd, Word),
    ( has(Cmd, "-r -R --recursive") -> Act = removes_tree(Word) ; Act = removes(Word) ).
operands_are(unlink, removes).
operands_are("rimraf srm del-cli", removes_tree).

value_options(shred, "-n -s --iterations --size --random-source").
operands_are(shred, overwrites).
operands_are(shred, removes).

value_options(truncate, "-s -r --size --reference").
act(truncate, Cmd, Act) :-
    has(Cmd, "-s -r --size --reference"),
    operand(Cmd, Word),
    ( fits(Cmd, "-s|--size=+*") -> Act = appends(Word) ; Act = overwrites(Word) ; Act = removes(Word) ).

value_options(mkdir, "-m --mode").
value_options(touch, "-d -r -t --date --reference").
operands_are("mkdir touch mkfifo", creates).
act(rmdir, Cmd, edits(Word)) :-                 % only an empty folder goes
    operand(Cmd, Word).

act(tee, Cmd, Act) :-
    operand(Cmd, Word),
    (   ( has(Cmd, "-a --append") -> Act = appends(Word) ; Act = overwrites(Word) )
    ;   input(Cmd, Text), Act = stores(Word, Text)
    ).
act(sponge, Cmd, Act) :-
    operand(Cmd, Word),
    ( has(Cmd, "-a") -> Act = appends(Word) ; Act = writes_back(Word) ).

act(dd, Cmd, Act) :-
    (   setting(Cmd, of, Target)
    ->  ( Act = overwrites(Target) ; setting(Cmd, if, Source), Act = copies(Source, Target) )
    ;   setting(Cmd, if, Source), Act = reads(Source)
    ).

setting(Cmd, Name, Value) :-
    atom_concat(Name, =, Start),
    operand(Cmd, Word),
    atom_concat(Start, Value, Word).

% Copying, moving and linking

value_options("cp mv ln", "-t -S --target-directory --suffix").
value_options(install, "-t -S -m -o -g --target-directory --suffix --mode --owner --group").

act("cp install ditto", Cmd, Act) :-
    \+ ( arg(1, Cmd, install), has(Cmd, "-d --directory") ),
    ( arg(1, Cmd, cp), has(Cmd, "-s --symbolic-link") -> linking(Cmd, Act) ; transfer(Cmd, copies, copies_into, Act) ).
act(install, Cmd, creates(Word)) :-
    has(Cmd, "-d --directory"),
    operand(Cmd, Word).
act(mv, Cmd, Act) :-
    transfer(Cmd, moves, moves_into, Act).
act(ln, Cmd, Act) :-
    linking(Cmd, Act).

linking(cmd(Program, Options, Given, Arguments, Input), Act) :-
    Cmd = cmd(Program, Options, Operands, Arguments, Input),
    ( Given = [Only], \+ has(Cmd, "-t --target-directory") -> Operands = [Only, '.'] ; Operands = Given ),
    ( has(Cmd, "-n -h -T --no-dereference --no-target-directory") -> Onto = links_over ; Onto = links_at ),
    placing(Cmd, Onto, links_into, Plain),
    ( fits(Cmd, "-f|--force !-b|--backup") -> Act = Plain ; Act = keeps_existing(Plain) ).

transfer(Cmd, Onto, Into, Act) :-
    placing(Cmd, Onto, Into, Plain),
    (   ( has(Cmd, "-n -b --no-clobber --backup") ; value(Cmd, "--update", Mode), word_like("none*", Mode) )
    ->  Act = keeps_existing(Plain)
    ;   Act = Plain
    ).

placing(Cmd, Onto, Into, Act) :-
    operands(Cmd, Operands),
    (   value(Cmd, "-t --target-directory", To)
    ->  Sources = Operands, Name = Into
    ;   append(Sources, [To], Operands),
        ( Sources = [_] -> Name = Onto ; Name = Into )
    ),
    member(From, Sources),
    Act =.. [Name, From, To].

% Permissions. The first operand is the mode or the owner, unless it looked like an option, as `-x` does.

value_options("chmod chown chgrp", "--reference --from").
act("chmod chown chgrp chattr chflags", Cmd, Act) :-
    operands(Cmd, Operands),
    ( has(Cmd, "--reference -x -w -r -i") -> Words = Operands ; Operands = [_|Words] ),
    member(Word, Words),
    ( fits(Cmd, "600|400|700|0600|0400|0700|go-rwx !-R|--recursive") -> Act = makes_private(Word) ; access_change(Cmd, Word, Act) ).
value_options(setfacl, "-m -x -M -X --modify --remove --set").
act(setfacl, Cmd, Act) :-
    operand(Cmd, Word),
    access_change(Cmd, Word, Act).

access_change(Cmd, Word, Act) :-
    ( has(Cmd, "-R --recursive") -> Act = sets_tree_access(Word) ; Act = sets_access(Word) ).

% Names that other commands go on to use

output(mktemp, _, text('/tmp/tmp.new')).
output(ls, Cmd, names(Word)) :-
    ( operand(Cmd, Word) *-> true ; Word = * ).
output("which whereis", Cmd, text(Program)) :-
    operands(Cmd, [Program]).
output(command, Cmd, text(Program)) :-
    has(Cmd, "-v"),
    operands(Cmd, [Program]).
