% Hermes's own command, and the guard's.

act(agel, Cmd, loosens_guard(Command)) :-
    operands(Cmd, [Subcommand|_]),
    ( \+ only_looks(Subcommand) ; has(Cmd, "--keep") ),
    described(Cmd, Command).

only_looks("check explain replay log status doctor grants tools why probe help").

alias('hermes-agent', hermes).
abbreviates(hermes).
value_options(hermes, "-p -m -z -q -r -s -t --profile --model --provider --query --resume --skills --toolsets --oneshot").

act(hermes, Cmd, starts([agel|Words])) :-
    arguments(Cmd, Arguments),
    operands(Cmd, [agel|_]),
    once(append(_, [agel|Words], Arguments)).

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
