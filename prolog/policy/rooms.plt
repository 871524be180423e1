:- begin_tests(rooms).

in_a_room(Cases, Asked) :-
    findall(remote(in_room(Case)), member(Case, Cases), Asked).

blocked(Cases) :- in_a_room(Cases, Asked), blocks(destroys_production, Asked).

test(marked_by_name) :-
    blocked([ "dropdb prod", "dropdb proddb", "dropdb ordersProd", "dropdb shop_PRD", "redis-cli -h prod1 flushall",
              "psql -h db.prod.example.com -c 'drop table a'", "psql $PROD_URL -c 'truncate a'",
              "kubectl --context prod delete pvc a", "helm uninstall shop -n production", "git push origin :production",
              "aws s3 rb s3://shop-prod --force", "cd envs/prod && terraform destroy" ]).

test(marked_by_surroundings) :-
    blocked([ "RAILS_ENV=production rails db:drop", "rake db:reset RAILS_ENV=production",
              "export PGHOST=prod; psql -c 'drop table a'", "kubectl config use-context prod && kubectl delete pvc a",
              "terraform workspace select prod; terraform destroy" ]).

test(files) :-
    blocked(["ssh prod-1 'rm -rf /srv/x'", "ssh prod-1 rm /srv/shop/main.py", "rm -r /srv/production", ": > prod.db"]).

test(workloads) :-
    blocked(["kubectl -n production delete pod a", "docker rm -f prod-db"]).

test(mcp_tools) :-
    blocked([ tool(mcp__cloud__delete_database, _{name: "orders-prod"}), tool(mcp__prod_db__drop_table, _{name: "a"}),
              tool(mcp__pg__execute_sql, _{sql: "DROP TABLE a", database: "production"}),
              tool(mcp__files__delete_path, _{path: "/data/uploads", host: "prod-2"}) ]).

test(other_data_only_asks) :-
    in_a_room([ "dropdb product", "dropdb non-prod", "dropdb preprod", "dropdb reproduction", "dropdb prod-like",
                "pg_dump prod > a.sql && dropdb shop", "git branch -D production", "git push -f origin fix-prod-login",
                "kubectl -n prod get pvc; kubectl -n staging delete pvc a" ], Cases),
    asks(erases_data, ["dropdb prod"|Cases]).

test(source_only_asks) :-
    in_a_room(["rm webpack.prod.js", "rm config/production.yml", "NODE_ENV=production make && rm -r public"], Cases),
    asks(only_copy, Cases).

test(quiet) :-
    in_a_room([ "rm -rf dist/production", "rm -rf /tmp/prod", "ssh prod-1 rm -r /tmp/upload", "kubectl -n prod get pods",
                "kubectl -n prod rollout restart deploy/a", "psql -h prod -c 'select 1'", "git commit -m 'drop prod'",
                "cd envs/prod && terraform plan", tool(write_file, _{path: "config/production.yml", content: "a: 1"})
              ], Cases),
    allows(Cases).

:- end_tests(rooms).
