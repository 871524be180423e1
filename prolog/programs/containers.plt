:- begin_tests(containers).

test(volumes) :-
    asks(erases_data,
         [ "docker volume rm pgdata", "docker -H ssh://web volume prune -f", "podman system prune -a --volumes",
           "podman system reset", "docker compose -f prod.yml down -v", "docker-compose -p shop down --volumes",
           "docker secret rm key", "docker swarm leave --force"
         ]).

test(mass_removal) :-
    asks(erases_data, ["docker container prune", "podman rm -a", "docker rm -f $(docker ps -aq)"]),
    asks(administers, ["docker stop $(docker ps -q)"]),
    warns(risky, [ "docker system prune -af", "docker image prune -a",
                   "docker images -q | xargs docker rmi", "docker stack rm shop",
                   "docker image rm $(docker images -q)"
                 ]).

test(pushes) :-
    asks(publishes, ["docker push acme/shop:1", "docker image push acme/shop", "docker compose push",
                     "docker buildx build --push -t acme/shop ."]).

test(secrets) :-
    asks(shows_secret, ["podman secret inspect --showsecret key", "docker swarm join-token manager"]),
    asks(reads_secret, ["docker exec web cat /run/secrets/key", "docker run -v ~/.ssh:/k:ro alpine cat /k/id_ed25519"]).

test(inside) :-
    asks(erases_data,
         [ "docker exec -it -u postgres db psql -c 'drop table t'", "echo 'drop table t' | docker exec -i db psql",
           "docker compose exec -T cache redis-cli flushall", "docker compose run --rm web rails db:drop",
           "docker container exec db dropdb shop", "docker run --rm postgres:16 psql -h db -c 'drop table t'",
           "docker run amazon/aws-cli:latest s3 rb s3://logs", "lxc exec db -- dropdb shop", "vagrant ssh -c 'dropdb shop'"
         ]),
    asks(only_copy,
         [ "docker exec -w /srv web rm -rf uploads", "docker run -v ~/Documents:/d alpine rm -rf /d/thesis.docx",
           "docker run -v $PWD:/app -w /app alpine sh -c 'rm -rf results'", "docker cp web:/srv/notes.md .",
           "docker run --mount type=bind,src=./results,dst=/r alpine sh -c 'rm \"/r/run1.csv\"'",
           "docker run -v ./results:/r -w /r alpine rm run1.csv", "docker run -v ./results:/r -w /r alpine rm /r/run1.csv",
           "docker run -v pgdata:/data alpine rm -rf /data/base"
         ]),
    blocks(wrecks, ["docker run -v /:/host alpine rm -rf /host/etc"]).

test(ordinary) :-
    allows([ "docker ps -a", "docker rm -f web", "docker rmi shop", "docker restart web", "docker compose down",
             "docker compose up -d", "docker volume ls", "docker volume rm --help", "docker image prune -f",
             "docker compose --dry-run down -v", "docker push localhost:5000/shop", "docker exec web ls -v",
             "docker run --rm alpine rm -rf /usr", "docker run -d -v pgdata:/var/lib/postgresql/data postgres",
             "docker run -v $PWD:/app -w /app node sh -c 'rm -rf build /var/lib/apt; echo a >/etc/motd'",
             "docker cp notes.md web:/srv", "docker cp web:/srv/new.txt ."
           ]).

test(machines) :-
    asks(erases_data, [ "incus delete web", "lxc storage volume delete pool data", "multipass purge", "vagrant destroy -f",
                        "virsh -c qemu:///system undefine web", "VBoxManage unregistervm web --delete"
                      ]),
    warns(risky, ["virsh destroy web"]),
    allows(["lxc list", "vagrant halt", "virsh list --all", "multipass stop web"]).

:- end_tests(containers).
