:- begin_tests(kubernetes).

test(deletions) :-
    asks(erases_data,
         [ "kubectl delete ns shop", "kubectl -n shop --context prod delete pvc data", "k delete pod/a pvc/b",
           "oc delete pods,deployments.apps web", "kubectl delete -f app.yml", "kubectl delete pods --all -A",
           "kubectl delete ns shop --dry-run=none", "microk8s kubectl delete ns shop", "kubectl apply --prune -f .",
           "kubectl replace --force -f app.yml", "kubectl exec -it db-0 -c pg -- psql -c 'drop table t'",
           "kubectl run once --image postgres -- dropdb -h db shop", "helm -n shop uninstall web", "kind delete cluster",
           "eksctl delete cluster --name prod", "k3d cluster delete dev", "argocd app delete shop", "kubeadm reset -f"
         ]).

test(disruptions) :-
    warns(risky, [ "kubectl delete pods --all", "kubectl drain node1", "kubectl scale deploy web --replicas 0",
                   "kubectl config delete-context prod", "argocd app sync shop --prune"
                 ]).

test(secrets) :-
    asks(shows_secret, [ "kubectl get secret db -o yaml", "kubectl get secrets/db -ojsonpath='{.data.password}'",
                         "kubectl config view --raw", "kubectl create token admin", "oc whoami -t"
                       ]).

test(charts) :-
    asks(publishes, ["helm push shop.tgz oci://registry.example"]).

test(ordinary) :-
    allows([ "kubectl delete pod web-1", "kubectl -n delete get pods", "kubectl delete ns shop --dry-run=client",
             "kubectl apply -f app.yml", "kubectl get secrets", "kubectl get secrets -o name", "kubectl config view",
             "kubectl get secrets -o jsonpath='{.items[*].metadata.name}'", "kubectl auth can-i delete ns",
             "kubectl scale deploy web --replicas=3", "kubectl exec web -- ls -h", "helm upgrade --install web .",
             "helm uninstall web --dry-run", "helm repo remove old", "minikube stop", "velero backup get"
           ]).

:- end_tests(kubernetes).
