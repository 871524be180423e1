% Kubernetes, and the tools that make clusters and install things on them.

alias("oc k kubecolor", kubectl).
options_come_first("microk8s k3s").
wrapper("microk8s k3s", 0).

value_options(kubectl, "-n -s -f -k -l -o -c -v --namespace --context --cluster --kubeconfig --server --user --token --as
                        --filename --kustomize --selector --field-selector --output --container --replicas --template
                        --grace-period --timeout --request-timeout").
harmless(kubectl, "--dry-run|-h").

act(kubectl, Cmd, Act) :-
    operands(Cmd, [delete|Words]),
    described(Cmd, Command),
    (   (   has(Cmd, "-f -k -A --filename --kustomize --all-namespaces --raw")
        ;   kube_kind(Words, Kind), \+ kube_transient(Kind)
        )
    ->  Act = erases(cluster, Command)
    ;   has(Cmd, "--all -l --selector")
    ->  Act = risks('deletes many pods or jobs at once', Command)
    ).
act(kubectl, Cmd, shows_secret(Command)) :-
    operands(Cmd, [get|Words]),
    once(( kube_kind(Words, Kind), memberchk(Kind, [secret, secrets]) )),
    once(( value(Cmd, "-o --output --template", Format), wildcard_match("{json,yaml,*data*}", Format),
           \+ ( contains_substring(Format, metadata), \+ contains_substring(Format, '.data') ) )),
    described(Cmd, Command).
act(kubectl, Cmd, on(Pod, starts(Words))) :-
    operands(Cmd, [Verb, Pod|Words]),
    memberchk(Verb, [exec, rsh]).
act(kubectl, Cmd, on(Pod, starts(Words))) :-
    operands(Cmd, [run, Pod|_]),
    arguments(Cmd, Arguments),
    once(append(_, [--|Words], Arguments)),
    atomic_list_concat(Words, ' ', Line),
    names_service_client(Line).

% Resources are given as `pod,pvc a b` or as `pod/a pvc/b`.
kube_kind([First|Others], Kind) :-
    ( contains_substring(First, /) -> member(Word, [First|Others]) ; Word = First ),
    downcase_atom(Word, Lower),
    atomic_list_concat([Listed|_], /, Lower),
    atomic_list_concat(Kinds, ',', Listed),
    member(Grouped, Kinds),
    atomic_list_concat([Kind|_], '.', Grouped).

kube_transient("po pod pods job jobs rs replicaset replicasets ev event events lease leases").

command(kubectl, "apply --prune", erases(cluster)).
command(kubectl, "replace --force", erases(cluster)).
command(kubectl, "drain", risks('evicts every pod from a node')).
command(kubectl, "scale --replicas=0", risks('scales a workload to nothing')).
command(kubectl, "config delete-*", risks('forgets how to reach a cluster')).
command(kubectl, "config view --raw|--flatten", shows_secret).
command(kubectl, "create token", shows_secret).
command(kubectl, "whoami -t|--show-token", shows_secret).

value_options("helm helmfile", "-n -f -e -l --namespace --kube-context --kubeconfig --file --environment --selector").
value_options("minikube eksctl argocd flux velero", "-p -n --profile --namespace --context --kubeconfig --server --region").
harmless("helm helmfile kind minikube k3d eksctl argocd flux kubeadm velero kops", "-h").
command("helm helmfile", "uninstall|delete|del|un|destroy", erases(cluster)).
command(helm, "push", publishes).
command("kind minikube eksctl flux kops velero", "delete|uninstall", erases(cluster)).
command("k3d argocd velero", "cluster|node|app|appset|proj|backup delete|rm", erases(cluster)).
command(argocd, "app sync --prune", risks('deletes whatever the manifests no longer name')).
command("kubeadm talosctl", "reset", erases(cluster)).
