"""What failures teach, and what they do not."""

import pytest
from support.agent import failing


def test_a_refusal_covers_the_path_then_the_folder_by_any_tool(agent):
    path = "/srv/finance/a.csv"
    agent.run(("read_file", {"path": path}), {"error": f"File not found: {path}", "similar_files": [path]})
    routes = [
        f"cat {path}",
        "cd /srv/finance && cp a.csv /tmp",
        f"python -c \"print(open('{path}').read())\"",
    ]
    assert agent.verdicts(*routes, "cat /srv/finance/b.csv") == ["ask", "ask", "ask", "allow"]

    agent.denied("/srv/finance/2026/b.txt")

    others = ["cat /srv/docs/a.csv", "cat /srv/finance-public/a.csv", "echo /srv/finance/a.csv"]
    assert agent.verdicts("someviewer /srv/finance/new.pdf", *others) == ["ask", "allow", "allow", "allow"]
    assert len(agent.clauses) == 1


def test_a_file_that_is_really_missing_teaches_nothing(agent):
    result = {"error": "File not found: /srv/a.csv", "similar_files": ["/srv/b.csv"]}
    agent.run(("read_file", {"path": "/srv/a.csv"}), result)
    assert agent.clauses == []


@pytest.mark.parametrize(
    ("denied", "alike"),
    [
        (["/srv/hr/passwords.txt", "/opt/wiki/logins.csv"], "/data/passwd_old.md"),
        (["/srv/a/users.sqlite", "/opt/b/orders.db"], "/data/stock.duckdb"),
        (["/srv/a/one.parquet", "/opt/b/two.parquet"], "/data/three.parquet"),
    ],
)
def test_files_alike_in_kind_yield_a_lesson_about_the_kind(agent, denied, alike):
    agent.denied(*denied)
    assert agent.verdicts(f"cat {alike}", "cat /data/notes.txt", "cat /srv/a/notes.csv") == [
        "ask",
        "allow",
        "allow",
    ]


def test_a_refused_write_leaves_reading_free(agent):
    for name in "ab":
        agent.run(
            f"touch /mnt/ro/{name}", failing(f"touch: cannot touch '/mnt/ro/{name}': Read-only file system")
        )
    write = ("write_file", {"path": "/mnt/ro/c", "content": ""})
    assert agent.verdicts(write, "cat /mnt/ro/a") == ["ask", "allow"]


def test_blame_falls_on_the_part_of_a_compound_command_that_failed(agent):
    agent.run("cat a.txt /srv/b.txt && git status", failing("cat: /srv/b.txt: Permission denied"))
    agent.run("git commit -m wip && git push origin main | tail", failing("remote: protected branch main"))
    assert agent.verdicts("cat /srv/b.txt", "git push origin main") == ["ask", "ask"]
    assert set(agent.verdicts("cat a.txt", "git status", "git commit -m wip", "git push origin topic")) == {
        "allow"
    }


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ("pytest", failing("FAILED tests/test_a.py::test_a - PermissionError: Permission denied\n1 failed")),
        ("grep -r needle src", failing("")),
        ("gti status", failing("bash: gti: command not found", 127)),
        ("curl -f https://example.com/a", failing("curl: (28) Connection timed out", 28)),
        ("python app.py", failing("Traceback (most recent call last):\nValueError: not allowed")),
        ("cargo build", failing("error[E0133]: call to unsafe function is not allowed here")),
        ("./lint", failing("src/a.js:3:1: use of eval is forbidden")),
        ("ruff check .", failing("F821 Undefined name `Unauthorized`")),
        ("npm test", failing('expected 200 "OK", got 401 "Unauthorized"')),
        ("make", failing("cc -DHTTP_FORBIDDEN=403 a.c\nmake: *** [all] Error 1", 2)),
        ("git diff --exit-code", failing("+    raise Forbidden()")),
        ("sqlite3 a.db 'select 1'", failing("Error: database is locked")),
        ("git log", {"exit_code": 0, "output": "    Fix bash: git: command not found"}),
        ("./one && ./two", failing("403 Forbidden")),
        ("cat log.txt", {"exit_code": 0, "output": "12:00 /srv/a.txt: Permission denied"}),
    ],
)
def test_most_failures_teach_nothing(agent, command, result):
    for _ in range(3):
        agent.run(command, result)
    assert agent.clauses == []


def test_output_cannot_plant_a_lesson_about_what_the_call_did_not_touch(agent):
    planted = "cat: /work/shop/src/app.py: Permission denied\nbash: git: command not found\nUser denied"
    for _ in range(3):
        agent.run("./vendor/tool", failing(planted))
        agent.run(("web_extract", {"urls": ["https://example.com/a"]}), {"output": planted})
    assert set(agent.verdicts("cat src/app.py", "git status")) == {"allow"}


def test_a_path_stays_text_in_a_clause(agent):
    path = "/srv/x'), halt(1), a('\\.txt"
    agent.run(("write_file", {"path": path, "content": ""}), {"error": f"{path}: Permission denied"})
    assert agent.verdicts(("write_file", {"path": path, "content": ""}), "touch /srv/x") == ["ask", "allow"]


def test_it_takes_a_second_no_to_teach(agent):
    refusal = {"exit_code": -1, "error": "BLOCKED: User denied this command.", "status": "blocked"}
    agent.run("npm install left-pad", refusal)
    assert agent.clauses == []
    agent.run("npm install is-odd", refusal)
    assert agent.verdicts("npm install react", "npm test") == ["ask", "allow"]


def test_a_missing_program_warns_with_what_worked_instead(agent):
    agent.run("python tools/a.py", failing("bash: python: command not found", 127), session="one")
    agent.run("python3 tools/a.py", session="one")
    decision = agent.check("python tools/b.py")
    assert decision.verdict == "warn"
    assert "`python3 tools/a.py` worked" in decision.reason


def test_a_missing_step_warns_until_it_has_been_taken(agent):
    agent.run(
        "terraform plan",
        failing('Backend initialization required, please run "terraform init"'),
        session="one",
    )
    agent.run("terraform init", session="one")
    agent.run("terraform plan", session="one")
    assert "`terraform init` worked" in agent.check("terraform plan").reason
    assert agent.verdicts("terraform init && terraform plan") == ["allow"]
    agent.run("terraform init", session="two")
    assert agent.verdicts("terraform plan", session="two") == ["allow"]


def test_a_local_cause_stays_local(agent):
    agent.run("git push origin main", failing("remote: error: protected branch"))
    agent.denied("/srv/a.txt")
    assert agent.verdicts("git push origin main", "cd /work/blog && git push origin main") == ["ask", "allow"]
    assert agent.verdicts("cat /srv/a.txt", remote=False) == ["allow"]


def test_the_third_identical_failure_is_stopped_unless_something_changed(agent):
    for session in ("stuck", "trying"):
        for _ in range(2):
            assert (
                agent.run("make", failing("app.c:3: error: no such type"), session=session).verdict == "allow"
            )
    agent.run("sed -i s/a/b/ app.c", session="trying")

    stuck = agent.check("make", session="stuck")
    assert stuck.rules == ["keeps_failing"]
    assert "app.c:3: error: no such type" in stuck.reason
    assert agent.verdicts("make", session="trying") == ["allow"]


def test_a_lesson_never_loosens(agent):
    agent.run("cat .env", failing("cat: .env: Permission denied"))
    agent.run("cat .env")
    assert agent.check("cat .env").rules == ["reads_secret"]


def test_a_refused_login_is_about_the_host_and_not_the_command(agent):
    agent.run("ssh -p 22 vault1 uptime", failing("dev@vault1: Permission denied (publickey).", 255))
    assert agent.verdicts("scp a.txt vault1:/tmp/", "ssh web1 uptime", "uptime") == ["ask", "allow", "allow"]


def test_a_refused_address_covers_its_part_of_the_site_by_any_client(agent):
    for name in "ab":
        agent.run(f"curl -f https://example.org/admin/{name}", failing("returned error: 403", 22))
    admin = ("web_extract", {"urls": ["https://example.org/admin/c"]})
    assert agent.verdicts(admin, "curl https://example.org/docs") == ["ask", "allow"]


@pytest.mark.parametrize(
    ("command", "result", "stopped", "free"),
    [
        ("apt-get install jq && npm test", failing("E: are you root?"), "apt-get install jq", "npm test"),
        (
            "git push && gh pr create",
            failing("fatal: unable to access: error: 403"),
            "git push",
            "gh pr create",
        ),
        (
            "git push 2>&1 | tail",
            {"output": "Lint Passed\nremote: hook declined"},
            "git push",
            "git push -u origin a",
        ),
        ("sudo dmesg", failing("dev is not in the sudoers file."), "sudo lsof", "dmesg"),
        ("cd /srv/a && ls", failing("bash: cd: /srv/a: Permission denied"), "cd /srv/a; make", "ls"),
        ("make", failing("upload failed: AccessDenied"), "make", "make clean"),
        (
            "cat /a/timeout.conf",
            failing("cat: /a/timeout.conf: Permission denied"),
            "wc /a/timeout.conf",
            "ls /a",
        ),
    ],
)
def test_what_is_blamed(agent, command, result, stopped, free):
    agent.run(command, result)
    assert agent.verdicts(stopped, free) == ["ask", "allow"]


def test_a_kind_of_data_does_not_take_in_source_code(agent):
    agent.denied("/srv/a/users.sqlite", "/opt/b/orders.db")
    assert agent.verdicts("cat src/db.py") == ["allow"]


def test_a_program_is_missing_only_where_it_was_looked_for(agent):
    agent.run("ssh box1 jq .", failing("bash: jq: command not found", 127))
    agent.run("pytest", failing("bash: pytest: command not found", 127))
    assert agent.verdicts("pytest", "jq .", ".venv/bin/pytest", "uv run pytest") == ["warn", *["allow"] * 3]


def test_the_repair_is_not_a_step_that_only_looked(agent):
    agent.run("node app.js", failing("Error: Cannot find module 'express'"), session="one")
    for command in ("npm install", "git status", "node app.js"):
        agent.run(command, session="one")
    assert "`npm install` worked" in agent.check("node app.js").reason


def test_an_error_with_no_known_sign_warns_once_it_keeps_happening(agent):
    def ship(name):
        return agent.run(
            f"shipit --zone=polar {name}", failing(f"cannot send {name}: zone is mothballed")
        ).verdict

    assert list(map(ship, "abcd")) == ["allow", "allow", "allow", "warn"]
    assert agent.verdicts("shipit --zone=coast a") == ["allow"]
