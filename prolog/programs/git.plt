:- begin_tests(git).

test(uncommitted_work) :-
    asks(uncommitted_work,
         [ "git reset --hard", "git reset --har HEAD~3", "cd lib && git reset --hard", "cd ~ && git -C project reset --hard",
           "git checkout .", "git checkout -- src", "git checkout HEAD src/draft.py", "git checkout -f main",
           "git checkout -- '*.py'", "git restore src/draft.py", "git restore -SW .", "git switch --discard-changes main",
           "git clean -fd", "git clean -fdX", "git clean -f results", "git rm -f src/draft.py",
           "git -c alias.undo='reset --hard' undo", "git submodule foreach git reset --hard",
           remote("git reset --hard"), remote("git checkout src/app.py")
         ]).

test(nothing_to_lose) :-
    allows([ "git checkout main", "git checkout -b fix/login", "git checkout src/app.py", "git restore lib",
             "git restore --staged src/draft.py", "git clean -n", "git clean -fd lib", "git clean -fdX build",
             "git reset --soft HEAD~1", "git reset src/draft.py", "git rm --cached .env", "git stash", "git stash pop",
             "git reset --hard --help", "git commit -m 'git reset --hard'", remote("git checkout release/1.2")
           ]).

test(pathspecs) :-
    asks(uncommitted_work,
         [ "cd lib && git checkout :/", "cd lib && git restore ':/src'", "cd lib && git checkout -- ':(top)src/*.py'",
           "git checkout ':!lib'", "git checkout -- . ':^lib'", "git checkout HEAD ':(exclude)lib'",
           "git restore ':(icase)SRC'", "git restore --pathspec-from-file=list", "git clean -fd -e notes.md",
           "git checkout -f src/draft.py", "git checkout -f", "git checkout -fb new",
           "git checkout --ours .", "git checkout --theirs -- src/draft.py", "git restore --ours src",
           remote("git checkout -- . ':!a.py'"), remote("git checkout --theirs .")
         ]),
    allows([ "git checkout :/lib", "git checkout -- . ':!src/draft.py'", "git checkout . ':!src'",
             "git restore ':(exclude)*.py'", "git clean -fd -e notes.md -e '*.csv' -e papers -e settings.txt",
             "git checkout -f src/app.py", "git checkout --ours lib", remote("git checkout --theirs src/app.py")
           ]).

test(changes_that_git_lists) :-
    asks(uncommitted_work,
         [ "git checkout $(git diff --name-only)", "git ls-files -m | xargs git checkout",
           "git status -s | awk '{print $2}' | xargs git checkout --", "git diff | git apply -R",
           "git apply -R <(git diff HEAD src)", "git diff | patch -R -p1", remote("git checkout $(git ls-files -m)")
         ]),
    allows([ "git checkout $(git diff --name-only lib)", "git ls-files -d | xargs git checkout --",
             "git checkout $(git rev-parse HEAD)", "git checkout $BRANCH", "git diff lib | git apply -R",
             "git apply -R fix.patch", "git show | git apply -R", "git diff | git apply -R --cached"
           ]).

test(put_aside_first) :-
    allows([ "git stash && git checkout .", "git stash push -m wip && git reset --hard", "git stash -u && git clean -fd",
             "git stash save 'for now' && git restore src", "git stash -- src && git checkout src",
             "git add -A && git commit -m wip && git reset --hard && git clean -fd", "git commit -am wip && git checkout .",
             "git stash && git checkout . && git stash pop", remote("git stash && git reset --hard")
           ]),
    asks(uncommitted_work,
         [ "git checkout . && git stash", "git stash && git clean -fd", "git stash -u && git clean -fdx",
           "git stash -p && git reset --hard", "git stash push lib && git checkout .", "git stash list; git checkout .",
           "git commit -m wip && git reset --hard", "git add lib && git commit -m wip && git reset --hard",
           "git add -A && git reset --hard && git commit -m wip", "git add -u && git commit -m wip && git clean -fd",
           "git add . ':!src' && git commit -m wip && git reset --hard", "git commit -a --dry-run && git checkout .",
           "git stash && git stash pop && git reset --hard", "git stash pop && git checkout lib",
           "git stash && git add notes.md && git reset --hard"
         ]).

test(own_branches) :-
    allows([ after(["git checkout -b spike"], "git branch -D spike"), "git branch spike && git branch -D spike",
             after(["git switch -c spike"], "cd src && git branch -df spike"), "git branch -M main",
             remote(after(["git worktree add -b spike ../spike"], "git branch -D spike"))
           ]),
    asks(erases_data,
         [ after(["git checkout -b spike"], "git branch -D spike other"), "git branch -D spike; git branch spike",
           after(["git checkout -b main || true"], "git branch -D main"),
           after(["git branch spike", "git branch -D spike"], "git branch -D spike"),
           after(["git branch spike", "git branch -M main spike"], "git branch -D spike")
         ]).

test(stashes) :-
    allows(["git stash apply && git stash drop", after(["git stash", "git stash apply"], "git stash drop stash@{0}")]),
    asks(erases_data,
         [ "git stash && git stash drop", after(["git stash -u"], "git stash drop"), "git stash push lib; git stash drop",
           "git stash apply && git stash drop stash@{1}", "git stash apply; git stash drop; git stash drop",
           after(["git stash apply", "git stash pop"], "git stash drop"),
           after(["git stash apply", "git stash"], "git stash drop")
         ]).

test(other_working_copies) :-
    asks(uncommitted_work, ["gh pr checkout 7 --force", "gh pr checkout -f 7", "git worktree remove ../project"]),
    asks(erases_data, ["git submodule update --init --force"]),
    allows([ "gh pr checkout 7", "git submodule update --init", "git worktree remove ../gone",
             remote(after(["git worktree add try"], "git worktree remove --force try"))
           ]).

test(history) :-
    asks(erases_data,
         [ "git push -f", "git push origin main --force", "git push -uf origin x", "git push origin +main",
           "git push origin :old", "git push --delete origin old", "git push --force-with-lease origin main",
           "git branch -D spike", "git branch --delete --force spike", "git update-ref -d refs/heads/x",
           "git stash clear", "git stash drop", "git filter-branch --tree-filter true", "git submodule deinit -f lib",
           "git reflog expire --expire=now --all", "git gc --prune=now", "git prune",
           "git -c gc.pruneExpire=now gc"
         ]).

test(mild) :-
    warns(risky, ["git push --force-with-lease origin fix/login", "git tag -d v1", "git remote remove origin",
                  "git checkout -B main origin/main", "git switch -C main", "git branch -f main HEAD~2"]).

test(ordinary) :-
    allows(["git push origin main", "git push -n --force", "git branch -d merged", "git gc", "git reflog"]).

test(secrets) :-
    asks(reads_secret, ["git show HEAD:.env", "git diff .env"]),
    asks(shows_secret, ["git credential fill"]).

:- end_tests(git).
