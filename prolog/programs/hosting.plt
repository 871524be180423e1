:- begin_tests(hosting).

test(deletions) :-
    asks(erases_data,
         [ "heroku apps:destroy -a shop --confirm shop", "heroku pg:reset DATABASE_URL", "dokku postgres:destroy db",
           "netlify sites:delete 1", "firebase -P prod firestore:delete --all-collections", "vercel rm shop --yes",
           "vercel project rm shop", "flyctl -a shop volumes destroy v", "railway delete", "eb terminate prod",
           "wrangler d1 delete shop", "wrangler r2 bucket delete logs", "amplify env remove prod", "turso db destroy shop",
           "neonctl branches reset dev --parent", "pscale database delete shop", "heroku run -a shop rails db:drop",
           "heroku pg:psql -c 'drop table t'", "fly ssh console -C 'dropdb shop'", "railway run prisma migrate reset",
           "wrangler d1 execute shop --remote --file sql/wipe.sql", "turso db shell shop 'drop table t'"
         ]).

test(mild) :-
    warns(risky, [ "fly machine destroy 1", "fly scale count 0", "heroku ps:scale web=0" ]),
    asks(erases_data, ["vercel env rm KEY", "heroku config:unset KEY"]).

test(secrets) :-
    asks(shows_secret, [ "heroku config -a shop", "netlify env:get KEY", "firebase functions:secrets:access KEY",
                         "fly auth token", "railway variables", "neonctl connection-string"
                       ]).

test(ordinary) :-
    allows([ "vercel --prod", "fly deploy", "heroku logs -a destroy", "heroku help apps:destroy", "heroku config:set A=1",
             "wrangler d1 execute shop --local --command 'drop table t'", "netlify deploy --prod", "turso db list",
             "railway variables --set A=1"
           ]).

:- end_tests(hosting).
