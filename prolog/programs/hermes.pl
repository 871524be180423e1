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

command(hermes, "plugins install|enable|disable|remove|rm|uninstall|update", reconfigures_hermes).
command(hermes, "config set|unset|migrate", reconfigures_hermes).
command(hermes, "setup|update|login|logout|model", reconfigures_hermes).
command(hermes, "profile create|delete|use|import|rename|install", reconfigures_hermes).
command(hermes, "mcp|auth|tools|hooks|webhook|pairing add|remove|rm|enable|disable|approve|revoke|reset|subscribe",
        reconfigures_hermes).
command(hermes, "gateway stop|restart|uninstall", shuts_down).
command(hermes, "sessions|memory delete|prune|reset", erases(conversation)).
