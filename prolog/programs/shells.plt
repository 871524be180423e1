:- begin_tests(shells).

test(shell_language) :-
    asks(only_copy,
         [ "f=notes.md; rm $f", "f=notes; rm \"${f}.md\"", "f=notes.txt; rm ${f%.txt}.md", "rm ${F:-notes.md}",
           "a=(x notes.md); rm \"${a[@]}\"", "for f in x notes.md; do rm $f; done", "for f in *.md; do rm \"$f\"; done",
           "zap() { rm \"$@\"; }; zap x notes.md", "rm {x,notes}.md", "r\\m 'no'tes.md", "$'\\x72m' notes.md",
           "c='rm -f'; $c notes.md", "$(which rm) notes.md", "`echo rm` notes.md", "RM notes.md", "/bin/rm notes.md",
           "cd src; rm ../notes.md", "cd src && cd - && rm notes.md", "(cd src); rm notes.md", "cd nowhere; rm notes.md",
           "cd dist; rm notes.md; cp -r ../src ../dist", "ls | cd src; rm notes.md", "cd src & rm notes.md",
           "d=notes.md; f() { local d=x; }; f; rm $d", after(["export F=x", "F=notes.md"], "rm $F"),
           "pushd src; popd; rm notes.md", "ls\n\\rm notes.md", "r\\\nm notes.md", "rm >/dev/null notes.md",
           "echo `ls` `rm notes.md`", "echo \"a $(rm notes.md)\"", "cat <<E\n  `rm notes.md`\nE", "diff <(rm notes.md) x",
           "cat <<E; rm notes.md\nE x\nE", "cat <<'E' 2>&1 | sh\nrm notes.md\nE", "sh <<< 'rm notes.md'",
           "if true; then rm notes.md; fi", "case $X in a) rm notes.md;; esac", "[ -f x ] || rm notes.md",
           "trap 'rm notes.md' EXIT", "eval 'rm notes.md'", "alias z=rm; z notes.md", "time (rm notes.md)",
           "echo notes.md | while read f; do rm $f; done", "{ ls; } > notes.md", "ls && ls > notes.md", "exec > notes.md",
           "echo $((1 << 2))\nrm notes.md", "X=notes.md sh -c 'rm $X'", "set -- notes.md; rm $1", "! rm notes.md &",
           "cd $(git rev-parse --show-toplevel) && rm notes.md", after(["export F=notes.md"], "rm $F")
         ]).

test(only_text) :-
    allows([ "echo rm notes.md", "echo 'a; rm notes.md'", "ls # ; rm notes.md", "echo '$(rm notes.md)'",
             "cat <<'E'\n$(rm notes.md)\nE", "cat <<E\n\\$(rm notes.md)\n  E\nrm notes.md\nE", "zap() { rm notes.md; }",
             "git commit -m \"$(cat <<'E'\nDon't rm notes.md (ever)\nE\n)\"", "rm '{x,notes}.md'", "cd src && rm notes.md",
             "cd nowhere && rm notes.md", "mkdir new; cd new; rm notes.md",
             "cd nowhere || exit; rm notes.md", "[ a = b ] && rm notes.md",
             "cd $(mktemp -d) && rm -rf *", "command -v rm notes.md", "sh -n scripts/nuke.sh", "rm --help notes.md"
           ]).

test(wrappers) :-
    asks(only_copy,
         [ "sudo -u ada rm notes.md", "sudo X=1 rm notes.md", "env -i A=1 rm notes.md", "env -C src rm draft.py",
           "timeout -k 1 5 nice -n 3 nohup rm notes.md", "busybox rm notes.md", "command rm notes.md",
           "bash -lc 'rm notes.md'", "sh -c 'rm \"$1\"' _ notes.md", "su - ada -c 'rm notes.md'", "watch rm notes.md",
           "flock /tmp/l -c 'rm notes.md'", "tmux new -d -s a 'rm notes.md'", "echo 'rm notes.md' | at now",
           "printf 'rm %s\\n' notes.md | sh", "cat scripts/nuke.sh | bash", "bash < scripts/nuke.sh",
           tool(terminal, _{command: "rm draft.py", workdir: "src"}),
           tool(process_manage, _{action: "submit", data: "rm notes.md"})
         ]).

test(finding) :-
    asks(only_copy,
         [ "find . -name '*.md' -delete", "find results -type f -delete", "find . -mtime +3 -delete",
           "find . -delete -name '*.pyc'", "find . -name '*.pyc' -o -name '*.csv' -delete", "find . ! -name '*.pyc' -delete",
           "find . -name '*.csv' -exec sh -c 'rm \"$0\"' {} \\;", "find . -name '*.csv' -print0 | xargs -0 rm",
           "find results -type f | xargs rm", "rm $(find . -name '*.csv')", "echo notes.md | xargs -I % rm %", "ls | xargs rm",
           "parallel rm ::: x notes.md", "fd -e csv -x rm"
         ]),
    allows([ "find . -name '*.pyc' -delete", "find . -empty -delete", "find build -type f -delete", "find ~ -name x",
             "ls | sed s/a/b/ | xargs", "ls | grep total$. | git stash",
             "find . -name '*.pyc' | xargs rm -f", "find . -name '*.py' | xargs grep -n TODO",
             "find . -type f -exec chmod 644 {} +", "find . -name node_modules -prune -exec rm -rf {} +"
           ]).

test(scripts) :-
    asks(only_copy,
         [ "sh scripts/nuke.sh", "./scripts/nuke.sh", "scripts/nuke.py", ". scripts/nuke.sh", "python3.12 -u scripts/nuke.py",
           "sh scripts/tasks.sh nuke", "echo 'rm notes.md' > a.sh && sh a.sh", "cat > a <<E\nrm notes.md\nE\nchmod +x a; ./a",
           "sh scripts/nuke.sh; echo > scripts/nuke.sh", "python - <<E\nimport os\nos.remove('notes.md')\nE",
           "python -Bc 'import os; os.system(\"rm notes.md\")'", "perl -e 'unlink \"notes.md\"'",
           "ruby -e 'File.delete(\"notes.md\")'", "awk 'BEGIN { system(\"rm notes.md\") }'",
           remote(after(["echo 'rm -rf src' > a.sh"], "sh a.sh"))
         ]),
    allows([ "sh scripts/tidy.sh", "sh scripts/tasks.sh test", "sh scripts/tasks.sh again", "cat scripts/nuke.sh",
             "python src/app.py scripts/nuke.py", "perl -pi -e 's/a/b/' notes.md", "python -m pytest -c notes.md"
           ]).

:- end_tests(shells).
