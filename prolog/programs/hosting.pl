% Hosting platforms. Deploying is ordinary work; deleting an app, a database or a volume is not.

alias(flyctl, fly).
alias(vc, vercel).
alias(ntl, netlify).
alias(neon, neonctl).

value_options("heroku fly dokku", "-a -r --app --remote --confirm --config").
value_options(heroku, "-c --command").
value_options(fly, "-c -t -C --access-token --command").
value_options(vercel, "-t -S --token --scope --cwd").
value_options(wrangler, "-c -e --config --env --command --file").
value_options("firebase neonctl pscale", "-P --project --project-id --token --api-key --org").
harmless("heroku vercel netlify fly railway render wrangler firebase amplify neonctl pscale turso dokku eb", "-h").
harmless("heroku vercel netlify fly railway render wrangler firebase amplify neonctl pscale turso dokku eb", "help").
harmless(wrangler, "--local").

command("heroku dokku netlify firebase", "destroy|*:destroy|*:delete|database:remove|hosting:disable", erases(hosted)).
command(heroku, "pg:reset|pg:backups:restore|pg:copy|addons:remove", erases(database)).
command("vercel railway wrangler amplify eb fly", "rm|remove|delete|destroy|terminate", erases(hosted)).
command("vercel railway render wrangler amplify neonctl pscale turso fly",
        "* delete|destroy|rm|remove !secret|secrets|variable|variables|alias|certs|auth|m|machine|machines !env",
        erases(hosted)).
command(wrangler, "kv|r2 namespace|bucket|bulk|object delete", erases(hosted)).
command(amplify, "env remove", erases(hosted)).
command(neonctl, "branch|branches reset|restore", erases(database)).
command(fly, "m|machine|machines destroy|remove|rm", risks('removes a machine from an app')).
command(fly, "scale count 0", risks('scales an app to nothing')).
command(heroku, "ps:scale|scale ... *=0", risks('scales an app to nothing')).
command("vercel fly wrangler railway", "env|secret|secrets|variable|variables rm|remove|unset|delete",
        erases(secret)).
command("heroku dokku netlify", "config:unset|config:clear|env:unset|env:clone", erases(secret)).

command("heroku dokku", "config|config:get|config:show|config:export|auth:token|pg:credentials:url", shows_secret).
command(netlify, "env:get", shows_secret).
command(firebase, "functions:secrets:access", shows_secret).
command("fly turso", "auth token", shows_secret).
command(railway, "variables $ !--set", shows_secret).
value_options(railway, "-s -e --service --environment").
command(neonctl, "connection-string|cs", shows_secret).

act(heroku, Cmd, Act) :-
    operands(Cmd, [Verb|Words]),
    ( value(Cmd, "-a --app", App) -> true ; App = heroku ),
    (   Verb == run
    ->  as_line(Words, Line), Act = on(App, Line)
    ;   memberchk(Verb, ['pg:psql', psql]),
        ( value(Cmd, "-c --command", Text) -> Sql = interprets('sql:postgres', Text) ; Sql = runs_file('sql:postgres', -) ),
        Act = through(App, Sql)
    ).
act(fly, Cmd, on(fly, interprets(shell, Text))) :-
    fits(Cmd, "ssh console"),
    value(Cmd, "-C --command", Text).
act(wrangler, Cmd, through(Database, Act)) :-
    operands(Cmd, [d1, execute, Database|_]),
    (   value(Cmd, "--command", Text), Act = interprets('sql:sqlite', Text)
    ;   value(Cmd, "--file", Word), Act = runs_file('sql:sqlite', Word)
    ).
act(turso, Cmd, through(Database, Act)) :-
    operands(Cmd, [db, shell, Address|Words]),
    once(db_address_part(Address, Database)),
    ( Words = [Text|_] -> Act = interprets('sql:sqlite', Text) ; Act = runs_file('sql:sqlite', -) ).
act(railway, Cmd, starts(Words)) :-
    operands(Cmd, [run|Words]).
