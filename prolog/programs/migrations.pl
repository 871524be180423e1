% Migration tools. Resetting a database asks; stepping back a migration or two earns a warning.

alias(rake, rails).
alias('sequelize-cli', sequelize).
alias("typeorm-ts-node-commonjs typeorm-ts-node-esm", typeorm).
alias('manage.py', 'django-admin').

act(php, Cmd, starts([Name|Words])) :-
    operands(Cmd, [Script|Words]),
    base_name(Script, Name),
    memberchk(Name, [artisan, console]).
act(dotnet, Cmd, starts(['dotnet-ef'|Words])) :-
    arguments(Cmd, [ef|Words]).

value_options(alembic, "-c -n -x --config --name").
value_options(flask, "-A -e -d --app --env-file --directory").
value_options('django-admin', "-c --command --settings --database").
value_options(supabase, "--workdir --db-url --project-ref").
unbundled("migrate goose flyway").
harmless("alembic flask", "--sql").
harmless('django-admin', "--plan").
harmless("artisan console", "--pretend|--dump-sql !--force").
harmless("prisma alembic django-admin artisan console flyway knex sequelize typeorm diesel sqlx supabase", "-h").
harmless("django-admin artisan console flyway liquibase diesel sqlx dbmate mix supabase", "help").
harmless(rails, "-T|-D|-n|--tasks|--describe").
harmless(rails, "... rails_env=test").
harmless("artisan console knex sequelize", "--env=test|testing").

command(prisma, "migrate reset", erases(database)).
command(prisma, "db push --force-reset|--accept-data-loss", erases(database)).
command('drizzle-kit', "push* --force", erases(database)).
command(alembic, "downgrade base", erases(database)).
command(flask, "db downgrade base", erases(database)).
command('django-admin', "flush|reset_db|reset_schema", erases(database)).
command(rails, "... db:drop*|db:reset*|db:purge*|db:truncate_all|db:migrate:reset|db:seed:replant", erases(database)).
command(rails, "... db:schema:load*|db:structure:load|db:setup", erases(database)).
command(rails, "... db:migrate ... version=0", erases(database)).
command(artisan, "migrate:fresh|migrate:refresh|migrate:reset|db:wipe", erases(database)).
command(console, "doctrine:database:drop|doctrine:schema:drop|d:d:d|d:s:d -f|--force", erases(database)).
command(console, "doctrine:fixtures:load|d:f:l !--append", erases(database)).
command(flyway, "... clean", erases(database)).
command(liquibase, "... drop-all|dropall", erases(database)).
command(knex, "... migrate:rollback --all", erases(database)).
command(sequelize, "... db:drop|db:migrate:undo:all|db:seed:undo:all", erases(database)).
command(typeorm, "... schema:drop", erases(database)).
command("diesel sqlx dotnet-ef", "... database|db drop|reset", erases(database)).
command(diesel, "... migration revert|redo -a|--all", erases(database)).
command('dotnet-ef', "database update 0", erases(database)).
command(goose, "... reset $", erases(database)).
command(goose, "... down-to 0", erases(database)).
command("dbmate migrate", "... drop !create !new", erases(database)).
command(migrate, "... down $", erases(database)).
command(mix, "... ecto.drop*|ecto.reset*", erases(database)).
command(mix, "ecto.rollback --all", erases(database)).
command(supabase, "db reset", erases(database)).
command(supabase, "stop --no-backup", erases(database)).
command(supabase, "projects|branches|functions|storage delete|rm", erases(hosted)).

command("alembic flask flyway liquibase diesel sqlx goose dbmate migrate",
        "... downgrade|down|down-to|undo|redo|revert|rollback|rollback-count !revision !generate !add !new !create",
        risks('undoes a migration, with any data that it held')).
command("rails artisan knex sequelize typeorm mix", "... {db,migrat,ecto}*[:.]{rollback,down,undo,redo,revert}",
        risks('undoes a migration, with any data that it held')).

act(prisma, Cmd, runs_file(sql, Word)) :-
    fits(Cmd, "db execute"),
    ( value(Cmd, "--file", Word) -> true ; Word = (-) ).
value_options(prisma, "--file --schema --url").
act('django-admin', Cmd, Act) :-
    operands(Cmd, [Task|_]),
    (   Task == dbshell
    ->  Act = runs_file(sql, -)
    ;   Task == shell,
        ( value(Cmd, "-c --command", Text) -> Act = interprets(python, Text) ; Act = runs_file(python, -) )
    ).
act('django-admin', Cmd, Act) :-                % a project that the agent made has a database of its own
    fits(Cmd, "migrate * zero"),
    described(Cmd, Command),
    ( has(Cmd, "--database --settings") -> Act = erases(table, Command) ; Act = unless_own('.', erases(table, Command)) ).
act(rails, Cmd, interprets(ruby, Text)) :-
    operands(Cmd, [runner, Text]).
act(typeorm, Cmd, interprets(sql, Text)) :-
    operands(Cmd, [query, Text|_]).
