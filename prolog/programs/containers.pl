% Containers and virtual machines. An image or a named container can be made again. Volumes cannot, and
% a sweep of all containers takes other people's too.

:- use_module(library(apply), [maplist/3]).

alias("podman nerdctl finch", docker).
alias('podman-compose', 'docker-compose').
alias(incus, lxc).

options_come_first("docker docker-compose docker/container docker/compose docker/exec docker/run docker/compose/exec
                    docker/compose/run").
value_options(docker, "-H -c -l -n --host --context --config --log-level --connection --url --namespace --tlscacert
                       --tlscert --tlskey").
value_options('docker/compose', "-f -p --file --project-name --project-directory --profile --env-file --ansi --progress").

act("docker docker/compose", Cmd, Act) :-
    subcommand(Cmd, Sub),
    does(Sub, Inner),
    findall(Name, value(Cmd, "-H -c -p -f --host --context --connection --project-name --file", Name), Names),
    ( Names == [] -> Act = Inner ; atomic_list_concat(Names, ' ', Service), Act = through(Service, Inner) ).
act('docker/container', Cmd, starts([docker|Words])) :-
    arguments(Cmd, Words).
act('docker/image', Cmd, starts([docker, rmi|Words])) :-
    arguments(Cmd, [rm|Words]).
act('docker-compose', Cmd, starts([docker, compose|Words])) :-
    arguments(Cmd, Words).

harmless('docker/compose', "--dry-run").
command('docker/volume', "rm|remove|prune", erases(volume)).
command('docker/system', "prune --volumes", erases(volume)).
command("docker/system docker/machine", "reset|rm", erases(volume)).
command('docker/compose/down', "-v|--volumes", erases(volume)).
command('docker/secret', "rm|remove", erases(secret)).
command('docker/secret', "inspect --showsecret", shows_secret).
command('docker/swarm', "leave -f|--force", erases(cluster)).
command('docker/swarm', "join-token|unlock-key", shows_secret).
command("docker/stack docker/service docker/node", "rm|remove|down", risks('takes part of a swarm down')).
command('docker/container', "prune", erases(container)).
command('docker/system', "prune", risks('removes every stopped container')).
command('docker/image', "prune -a|--all", risks('removes every unused image')).
act("docker/rm docker/rmi docker/stop docker/kill", Cmd, Act) :-
    once(( has(Cmd, "-a --all") ; operand(Cmd, Word), listed_by_command(Word) )),
    arg(1, Cmd, Program),
    described(Cmd, Command),
    wholesale_act(Program, Command, Act).

wholesale_act('docker/rm', Command, erases(container, Command)).
wholesale_act('docker/rmi', Command, risks('removes many images at once', Command)).
wholesale_act("docker/stop docker/kill", Command, administers(services, Command)).

command('docker/push', "* !localhost[:/]*|127.0.0.1:*", publishes).
command("docker/image docker/manifest", "push !localhost[:/]*|127.0.0.1:*", publishes).
command('docker/compose/push', "", publishes).
command("docker/build docker/buildx", "--push", publishes).

act("docker/cp docker/compose/cp", Cmd, Act) :-
    operands(Cmd, [From, To]),
    ( is_elsewhere(From) -> fetched_into(From, To, File), Act = overwrites(File) ; Act = uses(From) ).

% A container's path or a bucket's: `web:/srv`, `s3://logs`.
is_elsewhere(Word) :-
    split_string(Word, ":", "", [Start, _|_]),
    \+ contains_substring(Start, /).

fetched_into(From, To, File) :-
    (   wildcard_match("{.,..,*/,*/.}", To)
    ->  base_name(From, Name), atomic_list_concat([To, Name], /, File)
    ;   File = To
    ).

% Commands inside a container

value_options("docker/exec docker/run docker/compose/exec docker/compose/run",
              "-e -u -w -v -p -l -h -m -c -a --env --env-file --user --workdir --volume --mount --publish --label --name
               --entrypoint --network --net --hostname --memory --cpus --gpus --platform --restart --add-host --device
               --cap-add --cap-drop --security-opt --shm-size --ulimit --tmpfs --pull --link --dns --pid --ipc --expose
               --volumes-from --log-driver --log-opt --runtime --group-add --userns --index --detach-keys --pod --sysctl
               --health-cmd --health-interval --memory-swap --pids-limit --cpuset-cpus --network-alias --ip").

act("docker/exec docker/compose/exec docker/compose/run", Cmd, on(Container, Act)) :-
    container_command(Cmd, Container, Words),
    ( value(Cmd, "-w --workdir", Folder) -> Act = within(Folder, starts(Words)) ; Act = starts(Words) ).

% A new container's own files are no loss, so its command counts only where it reaches further.
act('docker/run', Cmd, Act) :-
    container_command(Cmd, Image, Given),
    ( \+ has(Cmd, "--entrypoint"), image_program(Image, Program) -> Words = [Program|Given] ; Words = Given ),
    ( value(Cmd, "-w --workdir", Folder) -> true ; Folder = (/) ),
    atomic_list_concat([Folder|Words], ' ', Line),
    findall(To-From, ( container_mount(Cmd, From, To), contains_substring(Line, To) ), Used),
    (   member(_-Source, Used), \+ wildcard_match("[A-Za-z0-9]*", Source)
    ->  sort(0, @>=, Used, Mounts),                     % the deepest mount wins
        maplist(as_on_host([' ', '\n', '"', '\'', =, >, <], Mounts), [Folder|Words], [HostFolder|HostWords]),
        (   member(Target-Relative, Mounts), sub_atom(Relative, 0, 1, _, '.'),
            member(Word, Words), contains_substring(Word, Target)
        ->  Act = starts(HostWords)                     % its paths now start from the caller's folder
        ;   Act = within(HostFolder, starts(HostWords))
        )
    ;   ( Used \== [] ; names_service_client(Line) )
    ->  Act = on(Image, within(Folder, starts(Words)))
    ).

container_command(Cmd, Container, Words) :-
    operands(Cmd, [Container|Rest]),
    ( Rest = [--|Given] -> true ; Given = Rest ),
    ( value(Cmd, "--entrypoint", Program), Program \== '' -> Words = [Program|Given] ; Words = Given ).

image_program(Image, Program) :-
    base_name(Image, Tagged),
    atomic_list_concat([Name|_], :, Tagged),
    memberchk(Name-Program, ['aws-cli'-aws, terraform-terraform, opentofu-terraform, kubectl-kubectl, helm-helm,
                             flyway-flyway, liquibase-liquibase, migrate-migrate, rclone-rclone, mc-mc]).

names_service_client(Line) :-
    look(words_among(Line, [psql, dropdb, mysql, mariadb, mysqladmin, mongo, mongosh, mongorestore, redis, valkey, sqlcmd,
                            cqlsh, clickhouse, kafka, etcdctl, prisma, alembic, manage, rails, rake, artisan, flyway,
                            liquibase, migrate, aws, gcloud, gsutil, az, terraform, kubectl, helm, rclone, mc]),
         [_|_]).

container_mount(Cmd, Source, Target) :-
    value(Cmd, "-v --volume", Mount),
    atomic_list_concat([Source, Target|_], :, Mount).
container_mount(Cmd, Source, Target) :-
    value(Cmd, "--mount", Mount),
    atomic_list_concat(Fields, ',', Mount),
    once(( member(From, Fields), member(Key, ['source=', 'src=']), atom_concat(Key, Source, From) )),
    once(( member(To, Fields), member(Name, ['target=', 'dst=', 'destination=']), atom_concat(Name, Target, To) )).

% Each absolute path in a word becomes the host's path that is mounted there, or else a scratch path.
as_on_host([Separator|Separators], Mounts, Text, HostText) :-
    atomic_list_concat(Pieces, Separator, Text),
    maplist(as_on_host(Separators, Mounts), Pieces, HostPieces),
    atomic_list_concat(HostPieces, Separator, HostText).
as_on_host([], Mounts, Word, HostWord) :-
    (   member(Target-Source, Mounts), inside(Word, Target)
    ->  atom_concat(Target, Below, Word),
        ( sub_atom(Target, _, 1, 0, /) -> Joint = (/) ; Joint = '' ),
        atomic_list_concat([Source, Joint, Below], HostWord)
    ;   wildcard_match("[/~]*", Word)
    ->  atom_concat('/tmp/container/', Word, HostWord)
    ;   HostWord = Word
    ).

% Virtual machines

value_options(virsh, "-c --connect").
value_options(vagrant, "-c --command").
harmless("lxc vagrant virsh multipass", "-h").
command("lxc multipass limactl colima", "delete|rm|purge|restore|rebuild", erases('virtual machine')).
command(lxc, "storage|snapshot|project ... delete|rm", erases('virtual machine')).
command(vagrant, "destroy", erases('virtual machine')).
command(virsh, "undefine|vol-delete|vol-wipe|pool-delete|snapshot-delete|snapshot-revert", erases('virtual machine')).
command(virsh, "destroy|reset", risks('cuts the power to a virtual machine')).
command(vboxmanage, "unregistervm|closemedium --delete|--delete-all", erases('virtual machine')).
act("lxc multipass", Cmd, on(Machine, starts(Words))) :-
    operands(Cmd, [exec, Machine|Words]).
act(vagrant, Cmd, on(vagrant, interprets(shell, Text))) :-
    value(Cmd, "-c --command", Text).
