% Which service a command restarts or stops, whoever manages it. No built-in rule asks: this is for the
% operator's rules about the knowledge graph.

act("systemctl service rc-service invoke-rc.d sv launchctl brew supervisorctl pm2", Cmd, restarts(Service)) :-
    Cmd = cmd(Manager, _, Operands, _, _),
    service_order(Manager, Operands, Verb, Units),
    service_verb(Verb, _),
    \+ ( memberchk(Verb, [disable, mask]), \+ has(Cmd, "--now") ),
    one_service(Units, Service).

value_options("docker/restart docker/stop docker/kill docker/compose/restart docker/compose/stop docker/compose/kill
               docker/compose/down docker/compose/up", "-t -s --time --timeout --signal --rmi --scale --pull").
act("docker/restart docker/stop docker/kill docker/pause docker/compose/restart docker/compose/stop docker/compose/kill
     docker/compose/pause docker/compose/down", Cmd, restarts(Service)) :-
    operands(Cmd, Containers),
    one_service(Containers, Service).
act("docker/rm docker/compose/rm docker/compose/up", Cmd, restarts(Service)) :-
    has(Cmd, "-f -s --force --stop --force-recreate"),
    operands(Cmd, Containers),
    one_service(Containers, Service).
act('docker/service', Cmd, restarts(Service)) :-
    operands(Cmd, [Verb|Words]),
    memberchk(Verb, [update, rm, remove, rollback]),
    one_service(Words, Service).

act(kubectl, Cmd, restarts(Service)) :-
    operands(Cmd, Operands),
    ( Operands = [rollout, restart|Words] ; Operands = [delete|Words] ; Operands = [scale|Words], value(Cmd, "--replicas", '0') ),
    once(( kube_kind(Words, Kind), word_like("po|pod|pods|deploy*|sts|statefulset*|ds|daemonset*", Kind) )),
    Words = [First|Named],
    ( contains_substring(First, /) -> one_service(Words, Service) ; one_service(Named, Service) ).

act("pkill killall", Cmd, restarts(Service)) :-
    arg(1, Cmd, Program),
    act(Program, Cmd, kills(Name)),
    one_service([Name], Service).

% `*` stands for services that the command does not name one by one.
one_service([], *).
one_service(Words, Service) :-
    member(Word, Words),
    (   ( Word == all ; has_gap(Word) ; split_string(Word, "*?[", "", [_, _|_]) )
    ->  Service = (*)
    ;   base_name(Word, Unit),
        ( atom_concat(Bare, '.service', Unit) -> true ; Bare = Unit ),
        ( Service = Bare ; goes_by(Bare, Service) )
    ).

goes_by(Instance, Template) :- atomic_list_concat([Template, _], @, Instance).
goes_by(Grouped, Name)      :- atomic_list_concat([Group, Process], :, Grouped), member(Name, [Group, Process]).
goes_by(Replica, Workload)  :-                  % api-0, api-7d9f8-xk2
    atomic_list_concat(Parts, -, Replica),
    append([First|Others], [Mark|Rest], Parts),
    wildcard_match("*[0-9]*", Mark),
    ( Rest = [] ; Rest = [_] ),
    atomic_list_concat([First|Others], -, Workload).
