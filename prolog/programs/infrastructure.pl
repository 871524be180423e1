% Infrastructure as code. Applying is ordinary work; destroying is not.

alias("tofu opentofu terragrunt tf", terraform).
alias(sls, serverless).

unbundled(terraform).
value_options(terraform, "-var -var-file -target -replace -state -out --working-dir --terragrunt-working-dir").
harmless(terraform, "-h|-help").
command(terraform, "destroy|destroy-all", erases(infrastructure)).
command(terraform, "apply -destroy|--destroy", erases(infrastructure)).
command(terraform, "state rm|push !-dry-run", erases('infrastructure state')).
command(terraform, "workspace delete", erases('infrastructure state')).
command(terraform, "state pull", shows_secret).
command(terraform, "taint|force-unlock", risks('overrides the recorded state')).
command(terraform, "apply -replace", risks('destroys a resource to make it again')).
act(terraform, Cmd, starts([terraform|Words])) :-       % terragrunt's `run-all destroy` and `run --all -- destroy`
    operands(Cmd, [Run|_]),
    memberchk(Run, [run, 'run-all']),
    arguments(Cmd, Arguments),
    findall(Word, ( member(Word, Arguments), \+ memberchk(Word, [Run, --]) ), Words).

value_options(pulumi, "-C -s --cwd --stack").
value_options("cdk cdktf sam serverless sst", "-a -c -s -r --app --context --profile --stage --region").
harmless("pulumi cdk cdktf sam serverless sst", "-h|--preview-only").
command(pulumi, "destroy|down|dn", erases(infrastructure)).
command(pulumi, "stack|state|env rm|remove|delete", erases('infrastructure state')).
command(pulumi, "--show-secrets", shows_secret).
command("cdk cdktf sam serverless sst", "destroy|delete|remove", erases(infrastructure)).

value_options(ansible, "-m -a -i -u -e -l -f --module-name --args --inventory --user --extra-vars --limit --forks
                        --become-user --private-key").
harmless(ansible, "-C|--check|--list-hosts").
act(ansible, Cmd, on(Hosts, Act)) :-
    operands(Cmd, [Hosts|_]),
    ( value(Cmd, "-m --module-name", Name) -> atomic_list_concat(Parts, '.', Name), last(Parts, Module) ; Module = command ),
    ( value(Cmd, "-a --args", Text) -> true ; Text = '' ),
    ansible_module(Module, Text, Act).

ansible_module("command shell raw", Text, interprets(shell, Text)).
ansible_module(reboot, _, starts([reboot])).
ansible_module(file, Text, removes_tree(Path)) :-
    atomic_list_concat(Settings, ' ', Text),
    memberchk('state=absent', Settings),
    member(Setting, Settings),
    member(Key, ['path=', 'dest=', 'name=']),
    atom_concat(Key, Path, Setting).

command('ansible-vault', "view", shows_secret).
