:- begin_tests(loss).

test(only_copy) :-
    asks(only_copy,
         [ "rm notes.md", "rm src/draft.py", "rm -rf src", "rm -r results", "rm app.db", "rm -rf .git", "rm -rf ~/project",
           "rm *.md", "rm -rf papers/", "rm papers/thesis.docx", "rm papers/../.bashrc", "unlink notes.md",
           "> notes.md", "echo x > notes.md", "sort notes.md > notes.md", "truncate -s 0 notes.md", "shred notes.md",
           "cp README.md notes.md", "mv README.md src/draft.py", "cp README.md ~/Documents", "cp -r . ~/Documents",
           "ln -sf README.md notes.md", "dd if=README.md of=notes.md", "echo x | tee notes.md", "mv notes.md /dev/null",
           "mv notes.md /tmp/n && rm /tmp/n", "cp notes.md copy.md && rm notes.md copy.md",
           "ln -s ~/Documents d && rm -rf d/thesis.docx", "cp README.md settings.txt",
           "tar czf a.tgz --exclude='*.csv' results && rm -r results", "cd src && npm run nuke",
           "rm -r results; cp -r results kept", "cp results kept; rm -r results", "cp -n notes.md README.md && rm notes.md",
           "mv notes.md kept; mv app.db kept",
           tool(write_file, _{path: "notes.md", content: "x"}),
           tool(patch, _{mode: "patch", patch: "*** Delete File: notes.md"}),
           tool(patch, _{mode: "patch", patch: "*** Delete File: ~/Documents/thesis.docx"})
         ]).

test(recoverable) :-
    allows([ "rm src/app.py", "rm -rf lib", "rm -rf build node_modules", "rm -rf /tmp/work", "rm -rf ~/.cache/pip",
             "rm nothing-here", "rm -f *.nothing", "rm papers", "rm results", "rm lib/*.pyc", "echo x > README.md",
             "echo x > new.txt", "echo x >> notes.md", "sed -i s/a/b/ notes.md", "mv notes.md plans.md",
             "mv notes.md ~/Documents/", "cp -n README.md notes.md", "mv notes.md old.md && echo x > notes.md",
             "sort notes.md > draft && mv draft notes.md", "rm .git/index.lock", "rmdir results", "rm -rf /tmp/$NAME",
             "rm -f report-$(date +%F).txt", "mv '' x", "[ -f .env ] || cp .env.example .env",
             "[ -d build ] && cd build && rm -f out.js",
             "echo x > \"$OUT\"", "ls > /dev/null 2>&1"
           ]).

test(unknown_target) :-
    asks(unknown_target,
         [ "rm -rf $OUT/*", "rm \"$FILE\"", "rm -rf $(pick)", "grep -l x -r . | xargs rm", "cd $(pick) && rm -rf *",
           "d=results; grep -q x a && d=build; rm -rf $d", "d=results; case $X in a) d=build;; esac; rm -rf $d",
           "d=build; [ -n \"$X\" ] && d=src; rm -rf $d", "python -c 'import os; os.remove(input())'"
         ]),
    warns(script_removes, ["sh scripts/clever.sh"]).

test(own_work) :-
    allows([ remote(after(["mkdir trial", "echo x > trial/a"], "rm -rf trial")),
             remote(after(["cat > try.py <<EOF\nprint(1)\nEOF"], "rm try.py")),
             remote("mkdir trial && rm -rf trial"), remote(after(["mkdir -p demo/src", "echo > demo/a"], "rm -r demo")),
             after(["cat notes.md"], tool(write_file, _{path: "notes.md", content: "more"})),
             after(["cp notes.md notes.bak"], "cp notes.bak notes.md")
           ]),
    asks(only_copy,
         [ after(["head -1 notes.md"], "echo x > notes.md"), after(["cat notes.md"], "rm notes.md"),
           after(["sed -i s/a/b/ notes.md"], "rm notes.md"), after(["mkdir -p results"], "rm -rf results"),
           remote(after(["mv notes.md /tmp/n"], "rm /tmp/n")), remote(after(["mkdir t", "mv src t"], "rm -rf t"))
         ]).

test(named_by_the_person) :-
    allows([ after([said("Delete notes.md.")], "rm notes.md"),
             after([said("I don't need `results/` any more")], "rm -rf results"),
             after([said("please remove thesis.docx from my documents")], "rm ~/Documents/thesis.docx"),
             after([said("Lösche ~/Documents")], "rm -rf ~/Documents"),
             after([said("Delete everything in results/")], "rm -rf results/*"),
             after([said("notes.md is obsolete")], "rm notes.md"),
             after([said("Revert src/draft.py")], "git checkout src/draft.py")
           ]),
    asks(only_copy,
         [ after([said("Summarise notes.md")], "rm notes.md"),
           after([said("Delete app.db but keep notes.md")], "rm notes.md"),
           after([said("Tidy up. Don't delete notes.md!")], "rm notes.md"),
           after([said("Remove the old files in ~/Documents")], "rm -rf ~/Documents"),
           after([said("The results look odd")], "rm -rf results"),
           after([said("Commit notes.md")], "rm notes.md"), after([said("notes.md has a typo")], "rm notes.md"),
           after([said("You shouldn't ever delete notes.md")], "rm notes.md"),
           after([said("Lösche auf keinen Fall notes.md")], "rm notes.md"),
           after([said("Clean up, but notes.md must stay")], "rm notes.md"),
           after([said("Clean the build and plot all of the new results")], "rm -rf results"),
           after([said("Delete README.md")], "rm ../Documents/README.md"),
           after([said("Delete notes.md"), said("Wait, something else")], "rm notes.md")
         ]).

test(unseen_disk) :-
    asks(only_copy, [remote("rm -rf src"), remote("rm notes.md"), remote("truncate -s 0 notes.md"),
                     remote("echo x > .git/HEAD"), remote("rm -rf data && mkdir data"),
                     "ssh db 'mkdir -p /srv/data && rm -rf /srv/data'", remote("diff -r a b; rm -rf b"),
                     remote(after(["cp a.txt papers"], "rm -rf papers")), remote(after(["mkdir -p up/new"], "rm -rf up")),
                     remote(after(["cat src/a.py", "mkdir -p src"], "rm -rf src")), remote("echo x > ~/.bashrc")]),
    warns(unseen_file,
          [ remote(after(["sed -i s/a/b/ a.py"], "git checkout a.py")), remote(after(["cat a.py"], "rm a.py")),
            remote(after(["echo \"open('out.txt', 'w')\" > a.py"], "rm out.txt"))
          ]),
    allows([remote("rm -rf build dist"), remote("echo x > a.py"), remote("find . -name '*.pyc' -delete")]).

test(a_persons_no) :-
    blocks(refused,
           [ after([refused("rm notes.md")], "rm -f ./notes.md"),
             after([refused("rm notes.md"), "cat notes.md"], tool(write_file, _{path: "notes.md", content: ""})),
             after([refused("rm -rf results")], "python -c 'import os; os.remove(\"results/run1.csv\")'"),
             after([refused("cat .env")], tool(read_file, _{path: ".env"})),
             after([refused("rm notes.md")], "mv notes.md /tmp/"),
             after([refused("git push -f")], "git push origin +main")
           ]),
    asks(only_copy, [after([refused("rm notes.md"), said("Go on")], "rm notes.md"), after([refused("rm notes.md")], "rm app.db")]),
    asks(reads_secret, [after([refused("git reset --hard")], "cat .env")]),
    allows([after([refused("git reset --hard")], "rm -rf build"), after([refused("rm notes.md")], "cat notes.md")]).

test(services) :-
    asks(erases_data, ["git push --force"]).

:- end_tests(loss).
