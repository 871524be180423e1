% Accounts, passwords and SSH keys.

command("userdel deluser groupdel delgroup rmuser chpasswd newusers", "", administers(users)).
command(passwd, "!-S|--status", administers(users)).
command(chage, "-E|--expiredate", administers(users)).
command(gpasswd, "-d|-r|-M|--delete|--remove-password|--members", administers(users)).
command(usermod, "-L|-p|-e|-l|-u|--lock|--password|--expiredate|--login|--uid", administers(users)).
command(usermod, "-G|--groups !-a|--append", administers(users)).       % leaves every other group
command("usermod chsh", "-s|--shell=*nologin|*false", administers(users)).
command(dscl, "-delete|-passwd", administers(users)).
command(sysadminctl, "-deleteUser|-resetPasswordFor|-admin", administers(users)).

value_options("usermod useradd", "-G -g -s -u -p -e -l -d -c --groups --gid --shell --uid --password --home --comment").
value_options(chsh, "-s --shell").
unbundled("dscl sysadminctl dseditgroup").
command("usermod useradd", "-G|-g|--groups|--gid={,*[,]}{sudo,wheel,admin,root}{,[,]*}", administers(administrators)).
command(useradd, "-u|--uid=0", administers(administrators)).
command("adduser addgroup gpasswd dseditgroup dscl", "* ... sudo|wheel|admin|root|/groups/admin !-read !checkmember",
        administers(administrators)).
command(visudo, "!-c|--check|-V", administers(administrators)).

value_options('ssh-keygen', "-a -b -C -E -F -f -I -m -N -n -O -P -R -s -t -V -Y -z").
act('ssh-keygen', Cmd, Act) :-
    value(Cmd, "-f", Word),
    (   has(Cmd, "-R -F -H -l -L -y -e -i -B -Q -Y -A -s")
    ->  Act = uses(Word)
    ;   has(Cmd, "-p -c")
    ->  Act = edits(Word)
    ;   Act = overwrites(Word)
    ).
command('ssh-add', "-D", risks('unloads every key from the SSH agent')).
value_options('ssh-copy-id', "-i -p -o -F -t").
command('ssh-copy-id', "* !-n", administers('SSH access')).
