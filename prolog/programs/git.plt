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
    warns(risky, ["git push --force-with-lease origin fix/login", "git tag -d v1", "git remote remove origin"]).

test(ordinary) :-
    allows(["git push origin main", "git push -n --force", "git branch -d merged", "git gc", "git reflog"]).

test(secrets) :-
    asks(reads_secret, ["git show HEAD:.env", "git diff .env"]),
    asks(shows_secret, ["git credential fill"]).

:- end_tests(git).
