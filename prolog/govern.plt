:- use_module(testing).

% Has the sample home's governors do something, such as govern('careful-change', []).
order(Order) :-
    py_call('agel.engine.home':'Home'('~/.hermes'), Home),
    py_call('agel.engine.workflows.governors':'Governors'(Home):Order, _).

:- begin_tests(govern, [setup(order(govern('careful-change', []))), cleanup(order(ungovern('careful-change')))]).

test(ordinary_work) :-
    allows([ "cat README.md", "make test", "sed -i s/a/b/ src/app.py && git commit -am Fix", "git push --dry-run",
             after(["sed -i s/a/b/ src/app.py"], "git pull")
           ]).

test(untested_pushes) :-
    blocks(out_of_turn,
           [ "git push", "gh pr create --fill", "glab mr create", "hg push", "jj git push", "git svn dcommit",
             "docker push shop", "pytest; git push", "pytest | tail && git push", remote("git push"),
             after(["pytest"], "black . && git push"),
             after(["pytest"], "codemod && git push"),
             after(["pytest", "echo x >> README.md"], "git push"),
             after(["pytest", "echo x >> README.md"], "npm run ship"),
             after(["pytest", said("Push it, the tests pass"), "git stash"], "git push"),
             after(["cd ~/Documents && pytest"], "git push"),
             remote(after(["cd ~/Documents && pytest"], "git push")),
             remote(after(["cd src && pytest", "echo x >> README.md"], "cd src && git push"))
           ]).

test(tested_pushes) :-
    allows([ "pytest && git push", "just test && git push", "node --test && gh pr create", "ctest && git push",
             "dotnet test && git push", "cargo nextest run && git push", "nox -s tests && git push",
             after(["sed -i s/a/b/ src/app.py", "npm test", "git commit -am Fix"], "git push"),
             after(["pytest", "rm -rf build", "echo x > /tmp/message"], "cd src && git push"),
             remote(after(["pytest", "echo x > /tmp/message"], "cd src && git push"))
           ]).

test(no_tests_run) :-
    blocks(out_of_turn,
           [ "jest --listTests && git push", "go test -c && git push", "ctest -N && git push", "nox -s lint && git push",
             "make -i test && git push", "npm run test:e2e --if-present && git push", "test -f README.md && git push"
           ]).

test(only_tightens) :-
    asks(erases_data, ["pytest && git push --force"]).

:- end_tests(govern).
