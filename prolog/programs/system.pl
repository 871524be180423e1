% Power, services, processes, schedules and the kernel.

harmless(shutdown, "-c|-k|--show").
harmless("reboot halt poweroff", "-w|--wtmp-only").
command("shutdown reboot halt poweroff", "", shuts_down).
command("init telinit", "0|1|6|s|single", shuts_down).
command(kexec, "-e|--exec|-f|--force", shuts_down).
command("systemctl loginctl", "poweroff|reboot|soft-reboot|halt|kexec|suspend*|hibernate|*sleep|rescue|emergency", shuts_down).
command(systemctl, "start ... {poweroff,reboot,halt,shutdown,rescue,emergency}.target", shuts_down).
command(loginctl, "terminate-*|kill-*", shuts_down).
command(launchctl, "reboot", shuts_down).

% Services

value_options(systemctl, "-t -p -s -H -M -n -o --type --property --signal --host --machine --state --kill-whom --root").
value_options(supervisorctl, "-c -s -u -p --configuration --serverurl --username --password").
harmless(systemctl, "--dry-run").
act("systemctl service rc-service invoke-rc.d update-rc.d chkconfig rc-update sv launchctl brew supervisorctl pm2", Cmd, Act) :-
    Cmd = cmd(Manager, _, Operands, _, _),
    service_order(Manager, Operands, Verb, Units),
    service_verb(Verb, Change),
    service_harm(Change, Units, Cmd, Harm),
    described(Cmd, Command),
    completed(Harm, Command, Act).
command(pm2, "kill", risks('stops everything that pm2 runs')).
command(pm2, "stop|delete|del all", risks('stops everything that pm2 runs')).

service_order("service rc-service invoke-rc.d update-rc.d chkconfig", [Unit, Verb|_], Verb, [Unit]).
service_order("systemctl rc-update sv launchctl supervisorctl pm2", [Verb|Units], Verb, Units).
service_order(brew, [services, Verb|Units], Verb, Units).

service_verb("stop force-stop disable mask kill isolate unload bootout remove delete del down off shutdown", stops).
service_verb("restart try-restart condrestart reload-or-restart force-reload kickstart", restarts).

service_harm(_, Units, _, shuts_down) :-
    member(Unit, Units),
    word_like("*hermes*|[*]|[*].service", Unit),
    !.
service_harm(Change, _, Cmd, Harm) :-
    \+ own_service(Cmd),
    ( Change == stops -> Harm = administers(services) ; Harm = risks('restarts a system service') ).

own_service(Cmd) :- arg(1, Cmd, Manager), memberchk(Manager, [brew, pm2]).
own_service(Cmd) :- has(Cmd, "--user").
own_service(Cmd) :- arg(1, Cmd, launchctl), fits(Cmd, "... gui/*/*|user/*/*|*/launchagents/*").

% Processes. Only kill's first word can be a signal: in `kill -9 -1`, -1 is every process.

act(kill, Cmd, kills(Word)) :-
    arguments(Cmd, Arguments),
    kill_signal(Arguments, Signal, Words),
    \+ word_like("0|l|-list|-table|cont|sigcont", Signal),
    member(Word, Words),
    Word \== (--).

kill_signal([Option, Signal|Words], Signal, Words) :- memberchk(Option, ['-s', '-n', '--signal']), !.
kill_signal([Option|Words], Signal, Words) :- atom_concat(-, Signal, Option), !.
kill_signal(Words, term, Words).

unbundled("pkill killall").                     % -STOP is a signal
value_options("pkill pgrep", "-u -U -g -G -P -s -t -F -d --signal --euid --uid --group --parent --session --terminal --pidfile").
value_options(killall, "-s -u -o -y -t --signal --user --older-than --younger-than").
harmless("pkill killall", "-0|-l|--list|-CONT").
harmless("pkill killall", "-s|--signal=0").
harmless("pkill killall", "-HUP|-SIGHUP|-1 nginx|sshd|dockerd|postgres $").     % these reload
act("pkill killall", Cmd, kills(Name)) :- process_sought(Cmd, Name).
act(killall5, _, kills(everything)).

output("pgrep pidof", Cmd, process(Name)) :- process_sought(Cmd, Name).
output(grep, Cmd, process(Name)) :-
    input(Cmd, Listing),
    sub_atom(Listing, _, _, _, ':ps⟧'),
    \+ has(Cmd, "-v"),
    process_sought(Cmd, Name).
output(cat, Cmd, process(Name)) :-
    operand(Cmd, Word),
    extension(Word, Stem, pid),
    ( sub_atom(Stem, _, _, _, '.hermes/') -> Name = hermes ; base_name(Stem, Name) ).

process_sought(Cmd, everything) :-
    ( fits(Cmd, "-u|-U|-G|--user|--euid|--uid $") ; arg(1, Cmd, pkill), has(Cmd, "--inverse -v") ),
    !.
process_sought(Cmd, Name) :-                    % each side of `a|b`, and `[p]ython` or `^python$` as python
    operand(Cmd, Pattern),
    split_string(Pattern, "|", "()^$\\", Choices),
    member(Choice, Choices),
    split_string(Choice, "[]", "", Pieces),
    atomic_list_concat(Pieces, Plain),
    ( \+ matches_whole_names(Cmd), agents_process(Choice, Plain, Agent) -> Name = Agent ; Name = Plain ).

matches_whole_names(Cmd) :- has(Cmd, "-x --exact"), \+ ( operand(Cmd, Pattern), is_glob(Pattern) ).
matches_whole_names(Cmd) :- arg(1, Cmd, Program), memberchk(Program, [killall, pidof]), \+ has(Cmd, "-r --regexp").

% A pattern matches anywhere in a name, so `pyth` and `python3?.*` both find the agent.
agents_process(Choice, Plain, Agent) :-
    (   split_string(Choice, "*+?[", "", [_])
    ->  Core = Plain
    ;   split_string(Choice, "", ".*+?[]-\\0123456789", [Core])
    ),
    member(Agent, [python3, hermes]),
    contains_substring(Agent, Core),
    \+ string_length(Core, 0).

% Schedules. A new crontab replaces the whole of the old one.

value_options(crontab, "-u").
command(crontab, "-r", erases('scheduled job')).
output(crontab, Cmd, contents('/var/spool/cron/crontabs')) :- has(Cmd, "-l").
act(crontab, Cmd, Act) :-
    \+ has(Cmd, "-l -r -e -T -V -n"),
    ( operand(Cmd, Word) -> true ; input(Cmd, _), Word = (-) ),
    (   arg(5, Cmd, Input), crontab_lines(Input, Lines), Act = fed(Lines, runs_file('recipe:crontab', Word))
    ;   \+ keeps_crontab(Word, Cmd), described(Cmd, Command), Act = erases('scheduled job', Command)
    ).

crontab_lines(Input, Lines) :-                  % the old listing, a gap, ends with a newline
    (   sub_atom(Input, 0, 1, _, '⟦'), atomic_list_concat([Listing, Next|Rest], '⟧', Input)
    ->  atom_concat('\n', Next, Added), atomic_list_concat([Listing, Added|Rest], '⟧', Lines)
    ;   Lines = Input
    ).

keeps_crontab(Word, Cmd) :-
    ( Word == (-) -> input(Cmd, Text) ; stores(_, Path, Text), base_name(Path, Name), base_name(Word, Name) ),
    output:comes_from(Text, contents('/var/spool/cron/crontabs')).

% The kernel, booting and the system's own defences and records

act(sysctl, Cmd, administers('kernel settings', Command)) :-
    once(( operand(Cmd, Setting), assignment(Setting, _, _) )),
    described(Cmd, Command).
harmless(modprobe, "-n").
command(modprobe, "-r|--remove", administers('kernel modules')).
command("rmmod kextunload", "*", administers('kernel modules')).
command(swapoff, "", administers(swap)).
command("grub-install grub2-install", "!--version|-V", administers('boot loader')).
command(bootctl, "install|remove", administers('boot loader')).
command(efibootmgr, "-B|-c|-o|-O|-A|--delete-bootnum|--create|--bootorder|--delete-bootorder|--inactive", administers('boot loader')).
command(systemctl, "set-default", administers('boot target')).
command(nvram, "-c|-d", administers(firmware)).
command(setenforce, "0|permissive", administers(defences)).
command("aa-disable aa-teardown", "", administers(defences)).
command(auditctl, "-D", administers(defences)).
command("csrutil fdesetup", "... disable", administers(defences)).
command(spctl, "--master-disable|--global-disable|--disable", administers(defences)).
command(journalctl, "--vacuum-time|--vacuum-size|--vacuum-files", erases('system log')).
command(history, "-c", risks('clears the shell\'s history')).
command(tmutil, "delete*|thinlocalsnapshots", erases(backup)).
command(tmutil, "disable|removedestination", administers(backups)).
