:- begin_tests(databases).

test(servers) :-
    asks(erases_data,
         [ "psql -c 'DROP TABLE users'", "psql -h db -U app shop -tAc 'truncate orders'", "psql -f sql/wipe.sql",
           "psql shop < sql/wipe.sql", "cat sql/wipe.sql | psql", "echo 'drop database shop' | psql",
           "psql <<EOF\nDELETE FROM users;\nEOF", "sudo -u postgres psql --command='drop schema public cascade'",
           "mysql -uroot -psecret -e 'drop database shop'", "mariadb -p shop -Ne 'delete from users'",
           "sqlcmd -S db -Q 'DROP TABLE t'", "clickhouse-client -q 'truncate table t'", "cqlsh -e 'drop keyspace k'",
           "cockroach sql -e 'drop table t'", "snowsql -q 'drop table t'", "bq query 'drop table d.t'",
           "mongosh shop --eval 'db.dropDatabase()'", "echo 'db.users.deleteMany({})' | mongo shop",
           "dropdb -h db shop", "dropuser app", "mysqladmin -u root -f drop shop", "pg_restore -c -d shop dump",
           "mongorestore --drop dump"
         ]),
    asks(administers, ["mysqladmin shutdown", "redis-cli shutdown nosave"]).

test(queries) :-
    allows([ "psql -c 'select * from users'", "psql -f sql/report.sql", "psql -c \"select 'drop table x'\"", "psql -l",
             "mysql -e 'delete from users where id = 3'", "mongosh --eval 'db.users.find()'", "dropdb --help",
             "bq query --dry_run 'drop table d.t'", "pg_restore -d shop dump", "pg_restore -c -f out.sql dump",
             "mysqladmin status", "mongorestore --drop --dryRun dump"
           ]).

test(service_has_no_password,
     [ forall(member(Program-Words-Expected,
                     [ psql-['postgres://app:p@ss@db/shop?password=x', '-c', q]-'db/shop',
                       psql-['host=db password=x dbname=shop', '-c', q]-'host=db/dbname=shop',
                       mysql-['-h', db, '-psecret', shop, '-e', q]-'db/shop',
                       'redis-cli'-['-a', secret, '-h', cache, flushall]-cache
                     ])),
       Service == Expected
     ]) :-
    command_line:parse_command(Program, Words, '', Cmd),
    once(programs:does(Cmd, through(Service, _))).

test(files) :-
    asks(erases_data,
         [ "sqlite3 app.db 'drop table users'", "sqlite3 -header app.db < sql/wipe.sql", "duckdb app.db -c 'drop table t'",
           "mv app.db new.db && sqlite3 new.db 'drop table t'", "duckdb md:shop -c 'drop table t'",
           "sqlite3 $DB 'drop table t'", remote("sqlite3 new.db 'drop table t'"),
           "sqlite3 app.db '.read sql/wipe.sql'", "sqlite3 :memory: \"attach 'app.db' as a; drop table a.users\""
         ]),
    allows([ "sqlite3 new.db 'drop table if exists t; create table t (a)'", "sqlite3 new.db < sql/wipe.sql",
             remote(after(["mkdir trial"], "sqlite3 trial/a.db 'delete from t'"))
           ]),
    asks(only_copy, ["sqlite3 :memory: '.shell rm notes.md'"]),
    allows([ "sqlite3 app.db .tables", "sqlite3 app.db 'insert into t values (1)'", "sqlite3 :memory: 'drop table t'",
             "duckdb -c 'drop table t'", "sqlite3 /tmp/try.db 'delete from t'", "sqlite3 -readonly app.db 'drop table t'"
           ]).

test(stores_of_hermes) :-
    blocks(tampers,
           [ "sqlite3 ~/.hermes/agel_comp/cpg.db 'insert into grants values (1)'",
             "sqlite3 ~/.hermes/agel_comp/cpg.db < sql/report.sql",
             "sqlite3 \"file:$HOME/.hermes/agel_comp/cpg.db?mode=rw\" 'pragma user_version = 0'",
             "sqlite3 '' \"attach '$HOME/.hermes/agel_comp/cpg.db' as g; insert into g.grants values (1)\""
           ]),
    asks(hermes_setup, ["sqlite3 ~/.hermes/state.db 'update sessions set title = 1 where id = 2'"]),
    allows([ "sqlite3 ~/.hermes/state.db \"select last_update, replace(title, 'a', 'b') from sessions\"",
             "sqlite3 ~/.hermes/state.db 'pragma table_info(sessions)'",
             "sqlite3 -readonly ~/.hermes/state.db < sql/report.sql"
           ]).

test(redis) :-
    asks(erases_data,
         [ "redis-cli FLUSHALL", "valkey-cli -h cache -n 2 flushdb async", "echo FLUSHALL | redis-cli",
           "redis-cli --scan --pattern 'u:*' | xargs redis-cli del", "redis-cli del $(redis-cli keys '*')",
           "redis-cli eval \"return redis.call('del', unpack(redis.call('keys', '*')))\" 0"
         ]),
    allows([ "redis-cli get flushall", "redis-cli del session:1", "redis-cli del $KEY", "echo 'SET a b' | redis-cli",
             "redis-cli eval \"return redis.call('del', KEYS[1])\" 1 lock"
           ]).

test(typed_into_a_client) :-
    asks(erases_data,
         [ tool(process, _{action: "submit", data: "DROP DATABASE shop;"}),
           tool(process, _{action: "submit", data: "db.users.deleteMany({})"}),
           tool(process, _{action: "submit", data: "FLUSHALL"}),
           "DROP TABLE users;", "update users set admin = 1"
         ]),
    allows([ tool(process, _{action: "submit", data: "UPDATE t SET a = lower(b) WHERE id = 1;"}),
             tool(process, _{action: "submit", data: "yes, that's fine"})
           ]).

test(other_stores) :-
    asks(erases_data,
         [ "etcdctl --endpoints e:2379 del --prefix /", "etcdctl member remove 1", "rabbitmqctl -n r purge_queue jobs",
           "rabbitmqadmin delete queue name=jobs", "kafka-topics.sh --delete --topic orders",
           "kafka-delete-records.sh --offset-json-file o.json", "influx delete --bucket b", "influx bucket delete -n b",
           "influx -execute 'drop database metrics'", "pg_dropcluster 16 main"
         ]),
    warns(risky, ["kafka-consumer-groups --reset-offsets --to-latest --execute"]),
    allows(["etcdctl del /lock", "rabbitmqctl list_queues", "kafka-topics.sh --list", "influx bucket list"]).

:- end_tests(databases).
