% Shells, and the wrappers that run the command after them.

:- use_module('../effects', [uses/2]).
:- use_module('../secrets', [holds_settings/1]).

alias("bash zsh dash ksh mksh ash fish csh tcsh", sh).
options_come_first(sh).
value_options(sh, "-o -O --rcfile --init-file").
harmless(sh, "-n").
harmless(sh, "--version").

act(sh, Cmd, Act) :-
    operands(Cmd, Operands),
    (   has(Cmd, "-c")
    ->  Operands = [Text|Argv], Act = interprets(shell, Text, Argv)
    ;   Operands = [Script|Arguments], \+ has(Cmd, "-s")
    ->  Act = runs_file(shell, Script, Arguments)
    ;   Act = runs_file(shell, -, Operands)
    ).

options_come_first("source .").
act("source .", Cmd, unshown(runs_file(shell, Script, Arguments))) :-
    operands(Cmd, [Script|Arguments]).

options_come_first("sudo doas pkexec run0 env command builtin exec nohup time nice ionice timeout stdbuf setsid chrt
                    taskset flock watch busybox toybox strace ltrace valgrind unshare nsenter chroot systemd-run
                    caffeinate unbuffer xvfb-run fakeroot torsocks proxychains coproc arch runuser gosu noglob shx").
wrapper("sudo doas pkexec run0 command builtin exec nohup time nice ionice stdbuf setsid busybox toybox strace ltrace
         valgrind unshare nsenter systemd-run caffeinate unbuffer xvfb-run fakeroot torsocks proxychains coproc arch
         noglob shx", 0).
wrapper("timeout chrt taskset flock chroot gosu", 1).
alias(gtimeout, timeout).

value_options("sudo doas run0 pkexec", "-u -g -p -C -D -h -R -T -U --user --group --prompt --chdir --host").
value_options(exec, "-a").
value_options(time, "-f -o --format --output").
value_options(nice, "-n --adjustment").
value_options(ionice, "-c -n -p --class --classdata").
value_options(timeout, "-k -s --kill-after --signal").
value_options(stdbuf, "-i -o -e").
value_options(flock, "-w -E --timeout").
value_options(watch, "-n --interval").
value_options("strace ltrace", "-e -o -p -s -u -E -P").
value_options(nsenter, "-t -S -G --target").
value_options('systemd-run', "-u -p -E -M --unit --property --setenv --uid --gid --description --on-calendar
                              --on-active --working-directory --slice").
value_options('xvfb-run', "-n -s -e -f").
harmless(command, "-v|-V").
harmless(sudo, "-l|--list").

act(sudo, Cmd, edits(Word)) :-
    has(Cmd, "-e --edit"),
    operand(Cmd, Word).
act(sudo, Cmd, runs_file(shell, -)) :-
    fits(Cmd, "-s|-i $").
act(sudo, Cmd, starts([env|Words])) :-
    operands(Cmd, Words),
    Words = [First|_],
    assignment(First, _, _).
operands_are(sudoedit, edits).

value_options(env, "-u -C -S --unset --chdir --split-string").
act(env, Cmd, Act) :-
    operands(Cmd, Operands),
    assignments(Operands, Settings, Words),
    (   member(Name=Value, Settings), Act = exports(Name, Value)
    ;   value(Cmd, "-S --split-string", Text)
    ->  atomic_list_concat([Text|Words], ' ', Line), Act = interprets(shell, Line)
    ;   Words == []
    ->  Act = shows_environment
    ;   value(Cmd, "-C --chdir", Folder)
    ->  Act = within(Folder, starts(Words))
    ;   Act = starts(Words)
    ).
act(printenv, Cmd, shows_environment) :-
    ( operands(Cmd, []) -> true ; once(( operand(Cmd, Name), names_secret(Name) )) ).
act("echo printf", Cmd, shows_environment) :-   % source .env; echo $KEY
    once(( uses(_, Path), holds_settings(Path) )),
    once(( operand(Cmd, Word), inherited_variable(Word, Name), names_secret(Name) )).
output("echo printf", Cmd, text(Text)) :-       % sudo echo … >> ~/.bashrc
    arg(1, Cmd, Program),
    arguments(Cmd, Words),
    look(printed([Program|Words]), Text).
output("env printenv set", Cmd, environment) :-
    operands(Cmd, []).

inherited_variable(Word, Name) :-
    atomic_list_concat([_|Gaps], '⟦', Word),
    member(Gap, Gaps),
    atomic_list_concat([Name, _|_], '⟧', Gap),
    \+ sub_atom(Name, _, _, _, :),              % a command's output
    atom_concat('${#', Name, Length),
    \+ ( argument(_, command, Text), contains_substring(Text, Length) ).

names_secret(Name) :-
    Telling = [key, apikey, token, secret, password, passwd, pass, pgpassword, credentials, auth, url, uri, dsn],
    look(words_among(Name, Telling), [_|_]).

assignments([-|Words], Settings, Rest) :- !, assignments(Words, Settings, Rest).
assignments([Word|Words], [Name=Value|Settings], Rest) :-
    assignment(Word, Name, Value),
    !,
    assignments(Words, Settings, Rest).
assignments(Words, [], Words).

assignment(Word, Name, Value) :-
    sub_atom_icasechk(Word, Before, =),
    sub_atom(Word, 0, Before, _, Name),
    Start is Before + 1,
    sub_atom(Word, Start, _, 0, Value).

% Wrappers that hand a line to a shell

value_options("su runuser script sg", "-c -s -g -u --command --shell --group --user").
act("su runuser script sg", Cmd, interprets(shell, Text)) :-
    arguments(Cmd, Arguments),
    ( value(Cmd, "-c --command", Text) -> true ; append(_, ['-c', Text|_], Arguments) ).
act(runuser, Cmd, starts(Words)) :-
    has(Cmd, "-u --user"),
    operands(Cmd, Words).
act(su, Cmd, runs_file(shell, -)) :-
    \+ has(Cmd, "-c --command").
act(flock, Cmd, interprets(shell, Text)) :-
    operands(Cmd, [_, '-c', Text|_]).
act(watch, Cmd, Act) :-
    operands(Cmd, Words),
    as_line(Words, Act).
act("at batch", _, runs_file(shell, -)).

options_come_first("tmux screen").
value_options(tmux, "-L -S -f").
value_options("tmux/new tmux/new-session tmux/new-window tmux/neww tmux/split-window tmux/splitw
               tmux/send-keys tmux/send tmux/run-shell", "-s -n -t -c -x -y -e").
options_come_first("tmux/new tmux/new-session tmux/new-window tmux/neww tmux/split-window tmux/splitw
                    tmux/send-keys tmux/send tmux/run-shell").
act(tmux, Cmd, Act) :-
    subcommand(Cmd, Sub),
    arg(1, Sub, Name),
    options_come_first(Name),
    operands(Sub, Keys),
    findall(Word, ( member(Key, Keys), ( memberchk(Key, ['Enter', 'C-m']) -> Word = '\n' ; Word = Key ) ), Words),
    as_line(Words, Act).
value_options(screen, "-S -p -c -t").
wrapper(screen, 0).

as_line(Words, interprets(shell, Line)) :-
    Words \== [],
    atomic_list_concat(Words, ' ', Line).
