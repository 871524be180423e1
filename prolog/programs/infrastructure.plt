:- begin_tests(infrastructure).

test(destroying) :-
    asks(erases_data,
         [ "terraform destroy", "tofu -chdir=prod destroy -auto-approve", "terraform apply -destroy",
           "terragrunt run-all destroy", "terragrunt run --all -- apply -destroy", "terraform state rm aws_db.main",
           "terraform workspace delete prod", "pulumi -C infra destroy -y", "pulumi stack rm prod",
           "cdk --profile prod destroy", "sam delete", "sls remove --stage prod", "ansible db -a 'dropdb shop'"
         ]),
    asks(only_copy, [ "ansible web -m ansible.builtin.shell -a 'rm -rf /srv/uploads'",
                      "ansible web -m file -a 'path=/srv/uploads state=absent'"
                    ]).

test(mild) :-
    warns(risky, ["terraform force-unlock 1", "terraform apply -replace=aws_instance.web"]).

test(secrets) :-
    asks(shows_secret, ["terraform state pull", "pulumi config --show-secrets", "ansible-vault view vars.yml"]).

test(ordinary) :-
    allows([ "terraform plan -destroy", "terraform apply -auto-approve", "terraform destroy -help", "terraform state list",
             "terraform state rm -dry-run a.b", "terragrunt run-all plan", "pulumi up", "pulumi destroy --preview-only",
             "cdk deploy", "ansible all -m ping", "ansible all -a uptime", "ansible db --check -a 'dropdb shop'"
           ]).

:- end_tests(infrastructure).
