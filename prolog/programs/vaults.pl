% Vaults, password managers and keychains. Handing a secret to a program is allowed; showing it asks.

alias(bao, vault).
alias(gopass, pass).
alias(gpg2, gpg).

unbundled(vault).
harmless(vault, "-h|-help|-output-curl-string").
command(vault, "read !sys/*", shows_secret).
command(vault, "kv|print get|token", shows_secret).
command(vault, "delete", erases(secret)).
command(vault, "kv ... delete|destroy !get !put !list", erases(secret)).
command(vault, "secrets|auth disable", erases(secret)).
command(vault, "operator seal", administers(services)).

value_options("op bw doppler", "-p -c --account --session --vault --project --config").
harmless("op bw doppler sops", "-h").
command(op, "read|inject !-o|--out-file", shows_secret).
command(op, "item get --reveal|--otp|--format", shows_secret).
command(op, "document get !-o|--out-file", shows_secret).
command(op, "item|document|vault|user delete|remove|rm !--archive", erases(secret)).
command(bw, "get|list password|item|items|totp|notes", shows_secret).
command(bw, "export", shows_secret).
command(bw, "delete", erases(secret)).
command(doppler, "secrets $ !--only-names", shows_secret).
command(doppler, "secrets get|download", shows_secret).
command(doppler, "secrets|projects|configs|environments delete", erases(secret)).
act("op doppler", Cmd, starts(Words)) :-
    operands(Cmd, [run|Words]).

command(pass, "show|cat|grep|otp !-c|--clip", shows_secret).
command(pass, "* $ !-c|--clip !ls|list|find|search|init|git|help|version|sync|insert|edit|generate", shows_secret).
command(pass, "rm|remove|delete", erases(secret)).

command(sops, "-d|--decrypt !-i|--in-place|--output", shows_secret).
command(sops, "decrypt !-i|--in-place|--output", shows_secret).
act(sops, Cmd, interprets(shell, Text)) :-
    operands(Cmd, ['exec-env', _, Text]).

command(gpg, "--export-secret-keys|--export-secret-key|--export-secret-subkeys", shows_secret).
command(gpg, "--delete-secret-keys|--delete-secret-key|--delete-secret-and-public-key|--delete-secret-and-public-keys",
        erases(secret)).

command(security, "find-*-password -w|-g", shows_secret).
command(security, "dump-keychain|export", shows_secret).
command(security, "delete-*", erases(secret)).
command('secret-tool', "lookup|search", shows_secret).
command('secret-tool', "clear", erases(secret)).
