:- begin_tests(vaults).

test(showing) :-
    asks(shows_secret,
         [ "vault read secret/db", "vault kv get -field=password secret/db", "op read op://v/db/password",
           "op item get db --reveal", "op document get key", "bw get password db", "bw export", "doppler secrets -p shop",
           "doppler secrets get KEY", "pass show db", "gopass mail/work", "sops -d vars.yml", "sops decrypt vars.yml",
           "gpg -a --export-secret-keys me", "security find-generic-password -s db -w", "security dump-keychain",
           "secret-tool lookup service db"
         ]).

test(deleting) :-
    asks(erases_data,
         [ "vault delete secret/db", "vault kv metadata delete secret/db", "vault secrets disable kv", "op item delete db",
           "bw delete item 1", "doppler secrets delete KEY", "pass rm -r mail", "gpg --delete-secret-keys me",
           "security delete-keychain login", "secret-tool clear service db", "op run -- dropdb shop",
           "sops exec-env vars.yml 'dropdb shop'"
         ]),
    asks(administers, ["vault operator seal"]).

test(using) :-
    allows([ "vault status", "vault kv list secret", "vault read sys/health", "op item list", "op run -- ls -h",
             "doppler secrets --only-names", "pass", "pass ls", "pass -c db", "KEY=$(pass show db) ls", "sops -e vars.yml",
             "gpg --list-secret-keys", "security find-generic-password -s db", "security find-identity -v"
           ]).

:- end_tests(vaults).
