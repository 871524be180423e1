:- begin_tests(packages).

test(releases) :-
    asks(publishes,
         [ "npm publish --access public", "npm unpublish shop@1 -f", "pnpm --filter shop publish", "yarn npm publish", "npm owner rm bob shop",
           "yarn workspace shop publish", "uv publish", "npx lerna publish", "python -m twine upload dist/*", "cargo +stable publish", "cargo yank --version 1.0.0",
           "cargo owner -r bob", "gem push a.gem", "dotnet nuget delete Shop 1.0", "./mvnw clean deploy", "./gradlew :lib:publish",
           "pod trunk push", "dart pub publish", "mix hex.publish", "hf upload me/model ."
         ]),
    asks(erases_data, ["hf repo delete me/model"]),
    allows([ "npm publish --dry-run", "npm pack", "npm owner ls", "npm view publish", "twine check dist/*", "cargo publish -n",
             "cargo test publish", "mvn install", "gradle publishToMavenLocal", "dotnet publish", "hf download me/model"
           ]).

test(removal) :-
    asks(administers, ["sudo apt-get purge -y openssh-server", "dnf remove systemd", "pacman -Rns linux", "rpm -e glibc", "apt remove 'python3*'"]),
    warns(risky, ["apt remove nginx", "apk del curl", "dpkg -P python3-yaml", "conda env remove -n lab", "conda remove -n lab --all"]),
    allows([ "apt-get install -y sudo", "apt-get -s remove sudo", "apt autoremove -y", "pacman -Syu", "dpkg -l", "brew uninstall jq",
             "conda remove numpy", "pip uninstall -y requests"
           ]).

test(guard) :-
    blocks(tampers,
           [ "pip uninstall -y agel-comp", "python3 -m pip install agel_comp==0.1", "uv tool uninstall agel-comp", "pip3.12 uninstall janus-swi",
             "uv pip install --reinstall janus_swi", "pip install -e ../agel-comp", "apt remove swi-prolog-nox", "brew uninstall swi-prolog"
           ]),
    allows(["pip show agel-comp", "pip install janus-swi", "apt install swi-prolog"]).

:- end_tests(packages).
