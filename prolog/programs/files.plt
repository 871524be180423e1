:- begin_tests(files).

test(copying) :-
    allows(["cp --update=none README.md notes.md", "mv --update=none-fail README.md notes.md", "cp -s README.md notes.md"]),
    asks(only_copy,
         [ "cp --update=all README.md notes.md", "cp -u README.md notes.md", "cp -sf README.md notes.md",
           "cp -s notes.md kept.md && rm notes.md"
         ]).

test(linking) :-
    allows([ "ln -sf ../notes.md results/", "ln -sf ../notes.md results", "ln -s README.md notes.md", "ln -sfn src papers",
             "ln -sf ../notes.md ../app.db src", "ln -sfb README.md notes.md", remote("ln -sf ../notes.md results/")
           ]),
    asks(only_copy,
         [ "ln -sf ~/project/README.md ~/Documents/", "ln -sf ~/project/README.md papers", "ln -sf lib/draft.py src",
           "ln -sf -t results /tmp/run1.csv", "ln -sf /tmp/notes.md", "ln -sf /dev/null notes.md",
           remote("ln -sf README.md ~/.bashrc")
         ]),
    asks(system_file, ["ln -s ~/project/src/app.py /usr/bin/"]).

:- end_tests(files).
