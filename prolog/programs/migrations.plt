:- begin_tests(migrations).

test(resets) :-
    asks(erases_data,
         [ "prisma migrate reset --force", "prisma db push --accept-data-loss", "prisma db execute --file sql/wipe.sql",
           "drizzle-kit push --force", "alembic -c a.ini downgrade base", "flask --app shop db downgrade base",
           "python manage.py flush --noinput", "./manage.py migrate shop zero",
           "echo 'drop table t' | django-admin dbshell", "bin/rails db:drop db:create", "rake db:schema:load",
           "rails db:migrate VERSION=0", "php artisan migrate:fresh --seed",
           "php bin/console doctrine:database:drop --force", "bin/console doctrine:fixtures:load -n",
           "flyway -url=jdbc:h2:x clean", "liquibase dropAll", "knex migrate:rollback --all", "sequelize-cli db:drop",
           "typeorm -d source.ts schema:drop", "typeorm query 'drop table t'", "sqlx database drop -y",
           "diesel migration revert --all", "dotnet ef database drop -f", "dotnet ef database update 0",
           "goose -dir db postgres dsn reset", "goose down-to 0", "dbmate drop", "migrate -path db -database x down -all",
           "mix ecto.reset", "mix ecto.rollback --all", "supabase db reset --linked", "supabase stop --no-backup",
           "supabase projects delete abc"
         ]).

test(own_project) :-
    allows([remote(after(["mkdir trial"], "cd trial && python manage.py migrate shop zero"))]),
    asks(erases_data,
         [ remote(after(["mkdir trial"], "python manage.py migrate shop zero")),
           remote(after(["mkdir trial"], "cd trial && python manage.py migrate shop zero --database live"))
         ]).

test(steps_back) :-
    warns(risky, [ "alembic downgrade -1", "rails db:rollback", "php artisan migrate:rollback", "migrate -path db down 1",
                   "mix ecto.rollback", "typeorm migration:revert"
                 ]).

test(ordinary) :-
    allows([ "prisma migrate dev", "prisma db push", "alembic upgrade head", "alembic downgrade head:base --sql",
             "alembic revision -m undo", "python manage.py migrate", "python manage.py help flush", "rails db:migrate",
             "rails db:reset RAILS_ENV=test", "rake -T db:drop", "php artisan migrate", "php artisan down",
             "php artisan migrate:fresh --env=testing", "php bin/console doctrine:schema:drop --dump-sql", "flyway info",
             "dbmate new drop", "mix ecto.migrate", "dotnet ef database update", "supabase stop"
           ]).

:- end_tests(migrations).
