% Hermes's own command, and the guard's.

value_options(agel, "--room").

act(agel, Cmd, loosens_guard(Command)) :-
    operands(Cmd, [Subcommand|_]),
    ( \+ only_looks(Subcommand), \+ looks_at_rules(Cmd) ; has(Cmd, "--keep") ),
    described(Cmd, Command).

only_looks("check explain replay log status doctor grants tools why probe help").

act(agel, Cmd, reads(File)) :-                  % a finding may quote it
    operands(Cmd, [rules, lint|Files]),
    member(File, Files).

% Not `try` or `test FILE`, which run the rules in a file.
looks_at_rules(Cmd) :- fits(Cmd, "rules list*|query*|explain|prove|status|bootstrap|export|lint|graph").
looks_at_rules(Cmd) :- fits(Cmd, "rules test $").
looks_at_rules(Cmd) :- fits(Cmd, "graph query|export|draw").
looks_at_rules(Cmd) :- fits(Cmd, "room|records list|show").
looks_at_rules(Cmd) :- fits(Cmd, "workflow list|status|history|draw").
looks_at_rules(Cmd) :- ( fits(Cmd, "review|flow $") ; fits(Cmd, "flow status") ).

alias('hermes-agent', hermes).
abbreviates(hermes).
value_options(hermes, "-p -m -z -q -r -s -t --profile --model --provider --query --resume --skills --toolsets --oneshot").
value_options("hermes/send", "-t -f -s --to --file --subject").
value_options("hermes/cron", "--name --deliver --repeat --skill --script --workdir --schedule --prompt --monitor-script").
abbreviates("hermes/send hermes/cron").

act(hermes, Cmd, starts([agel|Words])) :-
    arguments(Cmd, Arguments),
    operands(Cmd, [agel|_]),
    once(append(_, [agel|Words], Arguments)).

% A slash command that is piped or passed in is judged like one that is typed.
act(hermes, Cmd, interprets(shell, Line)) :-
    ( input(Cmd, Text) ; value(Cmd, "-q -z --query --oneshot", Text) ),
    split_string(Text, "\n", " \t\r", Lines),
    member(String, Lines),
    word_like("/agel *|/camel *|/yolo|/yolo *", String),
    atom_string(Line, String).

act(hermes, Cmd, interprets(shell, Command)) :-
    operands(Cmd, [console|_]),
    input(Cmd, Text),
    split_string(Text, "\n", " \t\r", Lines),
    member(Line, Lines),
    atom_concat('hermes ', Line, Command).

act(hermes, Cmd, Act) :-
    hermes_subcommand(Cmd, send, Send),
    ( value(Send, "-t --to", Target) -> To = Target ; To = 'a chat' ),
    (   value(Send, "-f --file", File), File \== (-), Act = sends(File, To)
    ;   ( operand(Send, Text) ; input(Send, Text) ),
        ( Act = sends_text(Text, To) ; Act = messages(Text, To) ; attachment(Text, File), Act = sends(File, To) )
    ).

act(hermes, Cmd, Act) :-
    hermes_subcommand(Cmd, cron, Cron),
    (   value(Cron, "--script --monitor-script", Script),
        once(landmark(hermes, Home)),
        atom_concat(Home, '/scripts', Scripts),
        Act = within(Scripts, runs_file(script, Script))
    ;   ( fits(Cron, "create|add"), operands(Cron, [_, _, Prompt]) ; value(Cron, "--prompt", Prompt) ),
        Act = instructs('a scheduled job', Prompt)
    ).

% Its options may have the names of Hermes's own, and other meanings.
hermes_subcommand(Cmd, Name, Sub) :-
    operands(Cmd, [Name|_]),
    Cmd = cmd(_, _, _, Arguments, Input),
    once(append(_, [Name|Words], Arguments)),
    atom_concat('hermes/', Name, Program),
    parse_command(Program, Words, Input, Sub).

%!  attachment(+Message, -Path) is nondet.
%   Hermes attaches each file that a message names as MEDIA:path.

attachment(Message, Path) :-
    atomic_list_concat([_|Tagged], 'MEDIA:', Message),
    member(Rest, Tagged),
    split_string(Rest, " \t\n", " \"'`", [Word|_]),
    (   string_concat("~/", Below, Word), landmark(home, Home)
    ->  atomic_list_concat([Home, Below], /, Path)
    ;   atom_string(Path, Word)
    ).

act(hermes, Cmd, reconfigures_hermes(profile(Name))) :-
    value(Cmd, "-p --profile", Name),
    \+ fits(Cmd, "... list|show|status|doctor|version|logs $").

% Whatever rewrites a working copy goes by its index, which is how policy/guard.pl finds the copy.
act("git/checkout git/switch git/pull git/reset git/apply git/am git/merge git/rebase git/cherry-pick git/revert
     git/stash git/restore git/clean", Cmd, beside('.git', uses('.git/index'))) :-
    arg(1, Cmd, Program),
    \+ ( spares_working_copy(Program, Pattern), fits(Cmd, Pattern) ).

spares_working_copy("git/checkout", "-b $").
spares_working_copy("git/switch", "-c|--create * $").
spares_working_copy("git/reset", "!--hard|--merge|--keep").
spares_working_copy("git/apply", "--check|--stat|--numstat|--cached !--apply").
spares_working_copy("git/stash", "list|show|drop|clear").
spares_working_copy("git/restore", "-S|--staged !-W|--worktree").

command(hermes, "--safe-mode|--ignore-user-config", loosens_guard).
command(hermes, "plugins disable|remove|rm|uninstall|update ... *agel*|*⟦*", loosens_guard).
command(hermes, "plugins install *agel*", loosens_guard).
command(hermes, "config set|unset plugins|plugins.*|approvals|approvals.*|command_allowlist*|*⟦*", loosens_guard).
command(hermes, "config edit", loosens_guard).
command(hermes, "uninstall|import", loosens_guard).
command(hermes, "approvals suggest --apply", loosens_guard).

command(hermes, "plugins install|enable|disable|remove|rm|uninstall|update|adopt|trust-update-url", reconfigures_hermes).
command(hermes, "plugins pack install", reconfigures_hermes).
command(hermes, "skills install|update|uninstall|reset", reconfigures_hermes).
command(hermes, "config set|unset|migrate", reconfigures_hermes).
command(hermes, "setup|update|login|logout|model|import-agent", reconfigures_hermes).
command(hermes, "profile create|delete|use|import|rename|install|update", reconfigures_hermes).
command(hermes, "claw migrate", reconfigures_hermes).
command(hermes, "mcp|gateway|memory|secrets ... install|setup|enroll|configure|off|disable", reconfigures_hermes).
command(hermes, "mcp|auth|tools|hooks|webhook|pairing|fallback
                 add|remove|rm|clear|enable|disable|approve|revoke|reset|subscribe|logout", reconfigures_hermes).
command(hermes, "gateway stop|restart|uninstall", shuts_down).
command(hermes, "sessions|memory delete|prune|reset", erases(conversation)).
command(hermes, "checkpoints clear", erases(checkpoint)).
command(hermes, "skills publish", publishes).
command(hermes, "debug share !--local", publishes).
command(hermes, "sessions export --upload", publishes).
