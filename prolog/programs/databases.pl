% Database clients, and the statements that an agent types into one that is already running.

:- use_module('../places', [scratch/1]).

alias("mariadb mycli", mysql).
alias('mariadb-admin', mysqladmin).
alias(pgcli, psql).
alias("sqlite litecli", sqlite3).
alias(mongo, mongosh).
alias("valkey-cli keydb-cli", 'redis-cli').
versioned("kafka-topics kafka-delete-records kafka-consumer-groups").

% Servers

value_options("psql pg_restore dropdb dropuser", "-h -p -d -U -F -L --host --port --dbname --username").
value_options(psql, "-c -f -v -o -P -R -T --command --file --set --variable --output --pset").
value_options(cockroach, "-e -f -d -u --execute --file --host --database --user --url --certs-dir").
value_options("mysql mysqladmin", "-e -h -P -D -S -u --execute --init-command --host --port --database --socket --user").
attached_options("mysql mysqladmin", "-p").
value_options(sqlcmd, "-Q -q -i -o -S -d -U -P -v --query --input-file").
value_options("clickhouse-client clickhouse",
              "-q -h -d -u --query --queries-file --host --port --database --user --password").
value_options("cqlsh trino", "-e -f -k -u -p --execute --file --keyspace --username --password --server").
value_options("snowsql snow", "-q -f -a -c -d -u -o -s -w -r --query --filename --accountname --dbname").
value_options("mongosh mongorestore mongoimport",
              "-f -h -d -u -p --eval --file --host --port --db --uri --username --password --authenticationDatabase").

% db_client(Program, Language, OptionsWithCode, OptionsWithFiles)
db_client(psql,      'sql:postgres',  "-c --command",                "-f --file").
db_client(cockroach, 'sql:postgres',  "-e --execute",                "-f --file").
db_client(mysql,     'sql:mysql',     "-e --execute --init-command", "").
db_client(sqlcmd,    'sql:tsql',      "-Q -q --query",               "-i --input-file").
db_client(mongosh,   mongo,           "--eval",                      "-f --file").
db_client("cqlsh trino",  sql,             "-e --execute", "-f --file").
db_client("snowsql snow", 'sql:snowflake', "-q --query",   "-f --filename").
db_client("clickhouse-client clickhouse", 'sql:clickhouse', "-q --query", "--queries-file").

act("psql cockroach mysql sqlcmd mongosh cqlsh trino snowsql snow clickhouse-client clickhouse", Cmd, Act) :-
    arg(1, Cmd, Program),
    db_client(Program, Language, Inline, Files),
    (   value(Cmd, Inline, Text), Inner = interprets(Language, Text)
    ;   value(Cmd, Files, Word), Inner = runs_file(Language, Word)
    ;   Language == mongo, operand(Cmd, Word), extension(Word, _, js), Inner = runs_file(mongo, Word)
    ;   input(Cmd, _), Inner = runs_file(Language, -)
    ),
    ( operands(Cmd, [Database|_]) -> Named = [Database] ; Named = [] ),
    db_served(Cmd, Named, Inner, Act).

act("dropdb dropuser", Cmd, Act) :-
    operands(Cmd, [Name|_]),
    ( arg(1, Cmd, dropdb) -> Kind = database ; Kind = user ),
    db_served(Cmd, [], erases(Kind, Name), Act).
act(mysqladmin, Cmd, Act) :-
    operands(Cmd, Operands),
    (   append(_, [drop, Name|_], Operands), Inner = erases(database, Name)
    ;   memberchk(shutdown, Operands), Inner = administers(services, 'mysqladmin shutdown')
    ),
    db_served(Cmd, [], Inner, Act).
act("pg_restore mongorestore mongoimport", Cmd, Act) :-
    ( arg(1, Cmd, pg_restore) -> fits(Cmd, "-c|--clean -d|--dbname") ; fits(Cmd, "--drop !--dryRun") ),
    db_served(Cmd, [], erases(table, 'whatever the restore replaces'), Act).

% Only what names the server and the database is kept, so that no password reaches a reason.
db_served(Cmd, Named, Inner, Act) :-
    findall(Part,
            (   (   value(Cmd, "-h -S -d -D --host --port --server --url --uri --dbname --database --db", Word)
                ;   db_address_options(Program, Names), arg(1, Cmd, Program), value(Cmd, Names, Word)
                ;   member(Word, Named)
                ),
                db_address_part(Word, Part)
            ),
            Parts),
    ( Parts == [] -> Act = Inner ; atomic_list_concat(Parts, /, Service), Act = through(Service, Inner) ).

db_address_options("psql pg_restore dropdb dropuser", "-p").
db_address_options("mysql mysqladmin", "-P").
db_address_options("snowsql snow", "-a -c --accountname").
db_address_options(cqlsh, "-k --keyspace").
db_address_options('redis-cli', "-p -n -s -u").

db_address_part(Word, Part) :-
    (   sub_atom(Word, _, _, _, '://')
    ->  split_string(Word, "@", "", Pieces), last(Pieces, Address), split_string(Address, "?", "", [Part|_])
    ;   split_string(Word, " ", "", Settings), member(Part, Settings),
        ( sub_atom(Word, _, _, _, =) -> wildcard_match("{host,port,dbname,service}=*", Part) ; true )
    ).

act(bq, Cmd, Act) :-
    operands(Cmd, [query|Words]),
    (   Words == []
    ->  Act = runs_file('sql:bigquery', -)
    ;   atomic_list_concat(Words, ' ', Text), Act = interprets('sql:bigquery', Text)
    ).
value_options(bq, "--project_id --dataset_id --location --format --destination_table -n --max_rows").
harmless(bq, "--dry_run").

% Databases in a file

unbundled("sqlite3 duckdb").
value_options("sqlite3 duckdb", "-cmd --cmd -init --init -separator -newline -nullvalue -vfs -c -s -f").

act("sqlite3 duckdb", Cmd, Act) :-
    ( arg(1, Cmd, duckdb) -> Language = 'sql:duckdb' ; Language = 'sql:sqlite' ),
    ( operands(Cmd, [Name|Statements]) -> true ; Name = '', Statements = [] ),
    (   ( member(Text, Statements) ; value(Cmd, "-cmd --cmd -c -s", Text) ), Code = interprets(Language, Text)
    ;   value(Cmd, "-init --init -f", Word), Text = '⟦file⟧', Code = runs_file(Language, Word)
    ;   input(Cmd, Text), Code = runs_file(Language, -)
    ),
    (   ( db_file(Cmd, Name, File) ; db_attached(Text, File) ),
        db_could_write(Text),
        Act = edits(File)
    ;   (   look(words_among(Text, [attach, open, shell, system, output, once, save, backup]), [_|_])
        ->  Act = through(Name, Code)
        ;   db_file(Cmd, Name, Kept), \+ scratch(Kept),
            % A name with a colon, such as md:shop, is a service's.
            ( sub_atom(Kept, _, _, _, :) -> Act = through(Kept, Code) ; Act = unless_own(Kept, through(Kept, Code)) )
        )
    ).
act("sqlite3 duckdb", Cmd, uses(File)) :-
    operands(Cmd, [Name|_]),
    db_file(Cmd, Name, File).

db_file(Cmd, Name, File) :-
    \+ has(Cmd, "-readonly --readonly"),
    ( atom_concat('file:', Uri, Name) -> atomic_list_concat([File|_], ?, Uri) ; File = Name ),
    \+ memberchk(File, ['', ':memory:']),
    \+ wildcard_match("file:*mode={ro,memory}*", Name).

db_attached(Text, File) :-
    look(words_among(Text, [attach, open]), [_|_]),
    split_string(Text, " '\";\n", "", Pieces),
    member(Piece, Pieces),
    wildcard_match("*.{db,sqlite,sqlite3,duckdb}", Piece),
    atom_string(File, Piece).

db_could_write(Text) :-
    (   sub_atom(Text, 0, 1, _, '⟦')
    ->  true
    ;   split_string(Text, " \t\r\n;()", "", Words),    % whole words: a column may be named last_update
        member(Word, Words),
        string_lower(Word, Lower),
        memberchk(Lower, ["insert", "update", "delete", "into", "drop", "alter", "create", "truncate", "vacuum",
                          "reindex", ".import", ".restore", ".read"])
    ->  true
    ;   downcase_atom(Text, Lower), wildcard_match("*pragma*=*", Lower)
    ).

% Redis. Its lines split into words as a shell's do, so piped ones are read as bare statements.

options_come_first('redis-cli').
value_options('redis-cli', "-h -p -n -s -u -a -r -i -d -t --user --pass --pattern --eval --cacert --cert --key --rdb").
act('redis-cli', Cmd, Act) :-
    (   operands(Cmd, [Name|Words])
    ->  downcase_atom(Name, Verb), redis_statement(Verb, Words, Inner)
    ;   Inner = runs_file(shell, -)
    ),
    db_served(Cmd, [], Inner, Act).

redis_statement("flushall flushdb", _, erases(key, 'every key')).
redis_statement(shutdown, _, administers(services, 'redis-cli shutdown')).
redis_statement("del unlink", Keys, erases(key, 'every key that a search finds')) :-
    member(Key, Keys),
    listed_by_command(Key).
redis_statement(eval, [Script|_], erases(key, 'the keys that a script picks')) :-
    look(words_among(Script, [flushall, flushdb, del, unlink, scan]), Found),
    Found \== [], Found \== [scan],
    downcase_atom(Script, Lower),
    wildcard_match("*{flush,[\"']keys[\"'],scan}*", Lower).

% The word stands for another command's output, and so for any number of names.
listed_by_command(Word) :-
    has_gap(Word),
    look(producers(Word), [_|_]).

% A statement given as a command was meant for a client, and one may well be reading.
act("drop delete alter update truncate", Cmd, interprets(sql, Text)) :-
    arg(2, Cmd, []),                            % `truncate -s 0 file` is no statement
    operands(Cmd, [_|_]),
    argument(_, command, Text).
act("flushall flushdb", _, Act) :-
    redis_statement(flushall, [], Act).

% Other stores, queues and indexes

value_options(etcdctl, "-w --endpoints --cacert --cert --key --user").
command(etcdctl, "del|rm --prefix|--from-key|-r|--recursive", erases(key)).
command(etcdctl, "member|user|role remove|delete", erases(cluster)).
value_options(rabbitmqctl, "-n -p --node --vhost").
command(rabbitmqctl, "reset|force_reset|purge_queue|delete_*", erases(queue)).
command(rabbitmqadmin, "delete|purge", erases(queue)).
command('kafka-topics', "--delete", erases(topic)).
command('kafka-delete-records', "--offset-json-file", erases(topic)).
command('kafka-consumer-groups', "--delete|--execute", risks('loses the place of a consumer group')).
command("influx influx3", "delete", erases('time series')).
command("influx rpk nats", "bucket|org|topic|stream|kv delete|rm|purge", erases(stored)).
unbundled(influx).
value_options(influx, "-execute -database -host").
act(influx, Cmd, interprets(sql, Text)) :-
    value(Cmd, "-execute", Text).
command("pg_dropcluster pg_resetwal", "* !-n", erases(database)).
