% What a workflow takes a command for: see govern_deeds.pl. No other decision consults these tables.

% Running the tests

workflow_deed(pytest, "!--collectonly|--fixtures|--funcargs|--fixtures-per-test|--markers|-V
                       !--setup-only|--setup-plan|--cache-show", tests).
workflow_deed("unittest nose2 nosetests trial behave rspec phpunit pest bats prove mocha ava busted",
              "!--list|--list-tests|--list-groups|--list-suites|--collect-only|--init|-c|-V", tests).
workflow_deed("jest vitest", "!--listTests|--showConfig|--clearCache|--init|-v !list|init|bench", tests).
workflow_deed(node, "--test", tests).
workflow_deed(python, "!-c|-m runtests.py|*/runtests.py|run_tests.py|*/run_tests.py|bin/test|*/bin/test", tests).
workflow_deed(python, "!-c|-m setup.py test", tests).
workflow_deed("runtests.py bin/test", "", tests).
workflow_deed(coverage, "run pytest|unittest -m !--co|--collect-only", tests).
workflow_deed(tox, "$ !-e|-l|-a|-n|-m|--notest|--listenvs|--listenvs-all|--showconfig", tests).
workflow_deed(tox, "-e=py*|test*|unit* !-n|--notest|--showconfig !list|l|config|c|devenv|d|exec|e", tests).
workflow_deed(nox, "!-s|-l|--session|--sessions|--list|--list-sessions|--install-only", tests).
workflow_deed(nox, "-s|--session|--sessions test*|unit* !-l|--list|--install-only", tests).
workflow_deed("npm pnpm yarn bun", "test|t|test:* !--if-present|--listTests|--showConfig|--ignore-scripts", tests).
workflow_deed("npm pnpm yarn bun", "run|run-script test|test:* !--if-present|--listTests|--showConfig", tests).
workflow_deed("make just task rake ninja",
              "... test|tests|check|spec|test-*|test_*|test:* !-i|-t|-n|--ignore-errors|--touch", tests).
workflow_deed(cargo, "test|t !--no-run|--list", tests).
workflow_deed(cargo, "nextest run !--no-run", tests).
workflow_deed(go, "test !-c|-n|-list", tests).
workflow_deed("mvn mvnw", "... test|verify|package|install", tests).
workflow_deed("gradle gradlew", "... test|check|build|*:test|*:check|test*unittest !-x|-m|--exclude-task", tests).
workflow_deed(ctest, "!-N|--show-only|--print-labels", tests).
workflow_deed("django-admin deno dotnet mix swift dart flutter bazel bazelisk sbt stack cabal lein meson hatch rye
               rails composer playwright ng forge", "test !--list|--list-tests", tests).
workflow_deed(zig, "... test", tests).

% A word that keeps any of them from running a test.
skips_tests("--help -h --version --dry-run --collect-only --co --list --listTests -DskipTests -DskipTests=true
             -Dmaven.test.skip -Dmaven.test.skip=true -Dmaven.test.failure.ignore -Dmaven.test.failure.ignore=true -fn
             --fail-never --suppress-tests-failed-exit-code ^$ -run=^$").

% Test runners that projects keep among their own files. Any other script goes by what it does.
kept_in_project("gradlew mvnw runtests.py bin/test rails rspec rake phpunit pest").

% The options that name the project to work in.
project_options(git, "-C --work-tree").
project_options("make ninja meson go", "-C --directory").
project_options(just, "-f -d --justfile --working-directory").
project_options("npm pnpm yarn bun", "-C --prefix --dir --cwd").
project_options(cargo, "-C --manifest-path").
project_options("mvn mvnw", "-f --file").
project_options("gradle gradlew", "-p --project-dir").
project_options(tox, "-c --root").
project_options(ctest, "--test-dir").
project_options("jest vitest", "--rootDir --root").
project_options("hg jj", "-R --cwd --repository").

% The path after one of these is not that of a test.
names_no_test("-c -o -p --junitxml --junit-xml --basetemp --cache-dir --log-file --html --cov-config --ignore --config
               --outputFile --output-junit --target-dir -coverprofile --deselect --rcfile").

value_options(tox, "-e -c").
unbundled("mvn mvnw").

% Changing files that the command does not name one by one

workflow_deed("black isort rustfmt", "!--check|--check-only|--diff", edit).
workflow_deed("autopep8 yapf autoflake clang-format", "-i|--in-place", edit).
workflow_deed("prettier gofmt goimports gofumpt shfmt biome", "-w|--write", edit).
workflow_deed("eslint stylelint ruff golangci-lint", "--fix", edit).
workflow_deed(rubocop, "-a|-A|--autocorrect|--autocorrect-all", edit).
workflow_deed("ruff cargo go deno dart dotnet mix terraform tofu zig",
              "fmt|format|fix|generate !--check|--diff|-check", edit).
workflow_deed("npm pnpm yarn bun cargo poetry uv", "add|remove|update|upgrade|uninstall", edit).
workflow_deed(go, "get", edit).
workflow_deed(go, "mod tidy|edit", edit).
workflow_deed("patch ed ex vi vim nvim nano", "!--dry-run|--version", edit).

% Removing an uncommitted file that the conversation made is no edit, if it was run as a script or has such a name.
throwaway_names("repro*|debug*|scratch*|tmp*|temp[._-]*|test[._-]*|*_test.*|*.test.*").
throwaway_names("verify*|check[_-]*|demo*|try[._-]*|*.bak|*.out|*.patch|*.diff").

% Committing, and pushing by other means than `git push`

workflow_deed("git/commit git/cherry-pick git/revert", "!--dry-run|--abort|--no-commit", commit).
workflow_deed("hg jj", "commit|ci", commit).

workflow_deed("git/send-pack git/http-push", "!--dry-run", push).
workflow_deed("git/subtree git/lfs hg sl", "push", push).
workflow_deed('git/svn', "dcommit", push).
workflow_deed(jj, "git push !--dry-run", push).
workflow_deed(svn, "commit|ci", push).
workflow_deed("gh glab tea", "pr|mr|pulls create|new !--dry-run", push).
workflow_deed(gh, "repo create --push", push).
workflow_deed(gh, "api */contents/*|*/git/refs* -X|--method=put|post|patch", push).
workflow_deed(gt, "submit|ss", push).

pushing_tools("*push_files|*create_or_update_file|*create_pull_request").

% These wait for what they start, and end with its exit code.
passes_on_exit_code("sh env command exec time nice ionice timeout stdbuf flock sudo doas xvfb-run caffeinate python node
                     npm pnpm yarn bun npx bunx pnpx uv uvx pipx poetry pipenv pdm hatch rye conda mamba micromamba pixi
                     bundle dotenv dotenvx direnv mise asdf pyenv rbenv cross-env nix nix-shell docker docker-compose").

% These change no file but those that their effects name.
leaves_files_alone("ls cat head tail wc nl tac grep rg find tree stat file du df pwd cd pushd popd
                    echo printf true false : test [
                    date whoami id uname hostname which type basename dirname realpath readlink sort uniq cut tr jq diff cmp
                    sed awk column sleep ps set exit source . rm rmdir mv cp mkdir touch ln tee chmod curl wget
                    git gh glab mypy pyright flake8 pylint ruff black isort eslint prettier shellcheck").
