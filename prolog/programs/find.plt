:- begin_tests(find).

test(negation) :-
    asks(only_copy,
         [ "find . ! -empty -delete", "find results -not -type d -delete", "find results ! -size 0 -delete",
           "find results ! -type l -delete", "find . ! \\( -name '*.py' \\) -delete", "find . ! ! -name '*.csv' -delete",
           "find . -not \\( -name '*.pyc' -o -name '*.md' \\) -type f -exec rm {} +",
           "find results ! -name '*.csv' -exec rm -rf {} + -o -delete", "find . ! -path './results/*' -name '*.csv' -delete",
           "find results ! -name '[!r]*' -delete", "find results ! -mtime +3 -delete", remote("find . ! -name '*.pyc' -delete")
         ]),
    allows([ "find results ! -name '*.csv' -delete", "find src -type f -not -name draft.py -exec rm {} +",
             "find . -name '*.md' ! -name notes.md -delete", "find . -name '*.py' -not -path './src/*' | xargs rm",
             "find src -type f ! \\( -name 'd*' -o -name app.py \\) -print0 | xargs -0 rm -f"
           ]).

test(alternatives) :-
    asks(only_copy,
         [ "find . -empty -o -name '*.csv' -delete", "find . \\( -type l -o -name '*.csv' \\) -delete",
           "find . \\( -name '*.csv' -o -name '*.pyc' \\) -type f -delete", "find . -name '*.csv' -o -empty | xargs rm",
           "find results -name '*.pyc' -o -delete", "find results -name '*.pyc' , -delete",
           "find . -path ./results -prune -o -name '*.csv' -exec rm {} +"
         ]),
    allows([ "find . -name '*.csv' -o -name '*.pyc' -delete", "find . \\( -name '*.pyc' -o -empty \\) -delete",
             "find . -name '*.pyc' -delete -o -name '*.csv' -print", "find results -name '*.csv' -o -delete",
             "find . -path ./src -prune -o -name '*.py' -print | xargs rm",
             remote("find . -type f \\( -name '*.pyc' -o -name '*.pyo' \\) -delete"),
             remote("find . -name .git -prune -o -name __pycache__ -exec rm -rf {} +")
           ]).

test(names_and_paths) :-
    asks(only_copy,
         [ "find . -iname '*.CSV' -delete", "find . -iname NOTES.md | xargs rm", "find . -ipath '*/RESULTS/*' -delete",
           "find . -path '*/res*.csv' -delete", "find . -path './results/*' -delete", "find . -regex '.*\\.csv' -delete",
           "find -E . -regex '.*\\.(pyc|csv)' -delete", "find results ! -regex '.*\\.(csv|md)' -delete",
           "find . -regex '.*/run[0-9]+.csv' -delete", "find results -name results -exec rm -r {} +",
           "find notes.md -mtime -1 -delete", "find . -maxdepth 1 -name '*.md' -delete",
           "find results -path '*/results/*' -o -name '*.csv' -delete"
         ]),
    asks(overwrites_secret, ["find . -maxdepth 1 -name '*.production' -delete"]),
    allows([ "find . -iname '*.PYC' -delete", "find . -path './build/*' -delete", "find . -regex '.*\\.py[co]' -delete",
             "find . -regex '.*\\.\\(pyc\\|log\\)$' -delete", "find . -mindepth 2 -name '*.md' -delete",
             "find results -regextype posix-extended ! -regex '.*\\.(csv|md)' -delete", "find . -name results -delete",
             remote("find . -iname '*.pyc' -delete"), remote("find . -path '*/__pycache__/*' -delete"),
             remote("find . -regex '.*\\.pyc' -delete")
           ]).

test(nothing_in_them) :-
    allows([ "find . -size 0 -delete", "find . -type f -empty -exec rm {} \\;", "find . -empty | xargs rm",
             "find . -type l -delete", "find . -type d -empty -exec rmdir {} +", remote("find . -size 0c -delete")
           ]),
    asks(only_copy, ["find . -size +0 -delete", "find . -empty -exec rm notes.md \\;"]).

test(listing) :-
    asks(only_copy, ["find . -name a -fprint notes.md", "find . -fprintf notes.md %p"]),
    allows(["find . -fprint list.txt"]).

test(whole_trees) :-
    blocks(wrecks, ["find ~ -delete", "find / -type f -exec rm {} +", "find ~ -name '*' -delete"]).

:- end_tests(find).
