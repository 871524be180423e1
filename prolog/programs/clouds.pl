% The clouds' own clients, and programs for object stores.

value_options(aws, "--region --profile --output --query --endpoint-url --color --ca-bundle --cli-read-timeout
                    --cli-connect-timeout --exclude --include --acl --storage-class --content-type --cache-control --sse").
harmless(aws, "... help $").
harmless(aws, "--dryrun|--dry-run|--generate-cli-skeleton").
harmless(aws, "* delete-message*|delete-tags|delete-item|delete-change-set|deregister-targets").
command(aws, "* delete-*|batch-delete-*|admin-delete-*|force-delete-*|terminate-*|purge-*|deregister-*", erases(cloud)).
command(aws, "* schedule-key-deletion|close-account|release-address|remove-account-*", erases(cloud)).
command(aws, "* stop-instances|stop-db-*|reboot-*|disable-key", risks('takes a cloud resource out of service')).
command(aws, "s3 rm|rb", erases(bucket)).
command(aws, "* get-secret-value|batch-get-secret-value|get-session-token|create-access-key",
        shows_secret).
command(aws, "ssm get-parameter* --with-decryption", shows_secret).
command(aws, "configure export-credentials", shows_secret).
command(aws, "configure get *secret*|*token", shows_secret).

% These put their verb after any number of groups, and names after the verb.
act("gcloud az azd doctl oci hcloud linode-cli scw openstack ibmcloud vultr-cli civo exo yc", Cmd, erases(cloud, Command)) :-
    once(( operand(Cmd, Word), cloud_verb(Word, Sort) )),
    Sort == removal,
    \+ fits(Cmd, "config|configure|extension|components|context|plugin|alias|bicep|auth"),
    described(Cmd, Command).

cloud_verb(Word, removal) :-
    wildcard_match("{delete,destroy,terminate,purge,rm,del,delete-*,*-delete,*-rm}", Word),
    \+ wildcard_match("*{soft,un}*-delete", Word).
cloud_verb(Word, other) :-
    wildcard_match("{list,ls,describe,show,get,create,update,set,add,deploy,help,read,ssh,start,invoke,cp,find}{,-*}", Word).

value_options("gcloud az doctl oci hcloud openstack",
              "-n -g -o -t --name --resource-group --output --project --account --configuration --format --zone --region
               --subscription --query --context --access-token --profile --os-cloud --command").
harmless("gcloud az azd doctl oci hcloud linode-cli scw openstack ibmcloud", "-h|--dry-run|--dryrun|--what-if").
command(azd, "down", erases(cloud)).
command(az, "storage ... remove", erases(bucket)).
command(az, "deployment ... create --mode=complete", erases(cloud)).
value_options(az, "--mode").
command(gcloud, "... secrets versions access !--out-file", shows_secret).
command(gcloud, "auth ... print-*-token", shows_secret).
command(az, "keyvault secret show", shows_secret).
command(az, "... keys|credential list|show", shows_secret).
command(az, "... get-access-token|show-connection-string", shows_secret).
command(bq, "rm|truncate", erases(table)).
command(bq, "load|query --replace", erases(table)).
act(gcloud, Cmd, on(Machine, interprets(shell, Text))) :-
    operands(Cmd, [compute, ssh, Machine|_]),
    value(Cmd, "--command", Text).

% Object stores

value_options(gsutil, "-o -h -u -x").
value_options("rclone s3cmd", "--config --exclude --include --filter --transfers --checkers --log-file --bwlimit
                               --backup-dir --min-age --max-age").
harmless("gsutil rclone s3cmd", "-n|--dry-run !cp !mv").
command("gsutil s3cmd s5cmd mc azcopy", "rm|rb|del|remove", erases(bucket)).
command(mc, "mirror --remove", erases(bucket)).
command(rclone, "delete|deletefile|purge|cleanup", erases(bucket)).
command(rclone, "config show|dump", shows_secret).

act("aws gcloud gsutil s3cmd rclone", Cmd, Act) :-
    operands(Cmd, Operands),
    ( Operands = [Group, Verb|Words], memberchk(Group, [s3, storage]) -> true ; Operands = [Verb|Words] ),
    memberchk(Verb, [cp, mv, sync, rsync, put, get, copy, copyto, move, moveto]),
    append(Sources, [To], Words),
    member(From, Sources),
    (   is_elsewhere(To), \+ is_elsewhere(From), Act = sends(From, To)
    ;   is_elsewhere(From), \+ is_elsewhere(To), \+ has(Cmd, "-r -R --recursive"), memberchk(Verb, [cp, mv, get, copyto]),
        fetched_into(From, To, File), Act = downloads(From, File)
    ;   bucket_mirror(Cmd),
        ( is_elsewhere(To) -> described(Cmd, Command), Act = erases(bucket, Command) ; Act = removes_tree(To) )
    ).

bucket_mirror(Cmd) :-
    (   arg(1, Cmd, rclone)
    ->  fits(Cmd, "sync !--backup-dir")
    ;   fits(Cmd, "... sync|rsync -d|--delete|--delete-removed|--delete-unmatched-destination-objects")
    ).
