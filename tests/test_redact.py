import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agel.engine.redact import is_secret_name, redact, secrets_in

FILLER = "a1B2c3D4" * 5
KEY_BODY = f"{FILLER}\n{FILLER}\nAb=="


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        *(("echo @@ | tee x", prefix + FILLER) for prefix in ("ghp_", "sk-ant-", "hf_", "xoxb-", "AIza")),
        ("echo @@", "AKIA" + "A1B2" * 4),
        ("echo @@", f"eyJ{FILLER}.eyJ{FILLER}.{FILLER}"),
        ("psql postgres://app:@@@db:5432/shop", "p@ss"),
        ("redis-cli -u redis://:@@@cache", "hunter2"),
        ("curl 'https://example.com/?a=1&access_token=@@&b=2'", "hunter2"),
        ("curl -H 'Authorization: Bearer @@' example.com", "hunter2"),
        ('{"Authorization": "Basic @@"}', "dTpw=="),
        ('curl -H "X-Api-Key: @@" example.com', "swordfish"),
        ("curl -H 'Cookie: @@' example.com", "id=7; s=abc"),
        ("PGPASSWORD=@@ psql", "swordfish"),
        ("export API_KEY='@@'; ls", "two words"),
        ("DB_PASSWORD='@@'", "pa$$word"),
        ("AWS_SECRET_ACCESS_KEY=@@", "/K7mDENG+bPx/Rfi"),
        ('{"client_secret": "@@", "id": 3}', "hunter2"),
        ('curl -d "{\\"password\\": \\"@@\\"}" example.com', "hunter2"),
        ("os.environ['GITHUB_TOKEN'] = '@@'", "hunter2"),
        ("db:\r\n  password: @@\r\n", "swordfish"),
        ("deploy --api-key @@ --fast", "hunter2"),
        ("deploy --password=@@", "hunter2"),
        ("curl -H 'Accept: a;b' -su me:@@ example.com", "hunter2"),
        ("curl --user 'me:@@' example.com", "a;b c"),
        ("mysql -u root -p@@ shop", "hunter2"),
        ("mysqldump -p'@@' shop", "a&b"),
        ("sshpass -p @@ ssh -p 22 host", "hunter2"),
        ("redis-cli -h cache -a @@ ping", "hunter2"),
        ("docker login -u me -p @@", "hunter2"),
        ("hermes config set OPENROUTER_API_KEY @@", "hunter2"),
        ("echo @@ | sudo -S ls", "hunter2"),
        ("echo ready; printf '%s\\n' '@@' | sudo -kS ls", "a;b c"),
        ("sudo -S ls <<< @@", "hunter2"),
        ("echo -n @@ | docker login -u me --password-stdin", "hunter2"),
        ("echo @@ | sudo chpasswd", "ada:hunter2"),
        ("gh secret set FOO --body @@", "hunter2"),
        ("kubectl create secret generic a --from-literal=db=@@", "hunter2"),
        ("vault kv put -mount=kv shop value=@@", "hunter2"),
        ("zip -P @@ a.zip x", "hunter2"),
        ("aws configure set aws_secret_access_key @@", "hunter2"),
        ("psql -c \"ALTER ROLE app PASSWORD '@@'\"", "it''s"),
        ("CREATE USER app IDENTIFIED WITH sha256_password BY '@@';", "two words"),
        ("CREATE USER app IDENTIFIED BY @@;", "hunter2"),
        ("-----BEGIN PRIVATE KEY-----\n@@-----END PRIVATE KEY-----", KEY_BODY),
        ("-----BEGIN RSA PRIVATE KEY-----\n@@\nrm -rf x", FILLER),
    ],
)
def test_only_the_secret_is_blanked(template, secret):
    text = template.replace("@@", secret, 1)
    assert secrets_in(text) == {secret}
    assert redact(text) == template.replace("@@", "[redacted]", 1)
    assert secrets_in(redact(text)) == set()


@pytest.mark.parametrize(
    "text",
    [
        "echo hello | sudo tee -a /etc/passwd",
        "echo hello | sudo -s; echo again || sudo -S ls",
        "TOKEN=$OTHER run",
        'TOKEN="${A}" run',
        'TOKEN="$(rm -rf x)"',
        "TOKEN=⟦OUT⟧ run",
        "TOKEN= rm -rf x",
        'curl -H "Authorization: Bearer $TOKEN" -u "me:$PW" https://me:${PW}@example.com',
        "ssh-add --key-file x",
        "generate(max_tokens=5, key=len, eos_token='</s>')",
        "SSH_KEY=~/.ssh/id_rsa SECRET=/run/secrets/db",
        "grep password file",
        "PASS: 1e200 is printed",
        "grep password 'notes.txt' -n",
        "grep -r -- '-----BEGIN RSA PRIVATE KEY-----' . && rm x",
        "mysql -u root -p shop",
        "docker run -p 80:80 mysql",
        "docker login --password-stdin registry",
        "psql --no-password shop",
        "login(password=password, token=args.token)",
        "token = next(tokens)",
        "if token == 'x': pass",
        "def login(password: str): ...",
        "SyntaxError: bad token: expected a name",
        "git checkout task-1234567890-abcdefghijklmnop",
        "http://localhost:8000/a@b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "name",
    ["API_KEY", "PGPASSWORD", "GITHUB_TOKEN", "apiKey", "MYSQL_PWD", "SECRET_KEY_BASE", "STRIPE_KEY_2"],
)
def test_secret_names(name):
    assert is_secret_name(name)


@pytest.mark.parametrize(
    "name",
    ["KEYBOARD", "TOKENIZER_DIR", "KEY_FILE", "PWD", "OLDPWD", "PUBLIC_KEY", "SSH_AUTH_SOCK", "PATH", ""],
)
def test_ordinary_names(name):
    assert not is_secret_name(name)


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(["API_KEY=@@", "x --token '@@'", "mysql -p@@", "a://u:@@@h", '{"password": "@@"}']),
    st.text(string.ascii_letters + string.digits + "_+", min_size=8),
    st.sampled_from(["", "cd x && ", "echo 'a b'\n"]),
)
def test_any_value_is_blanked_once_and_for_all(template, secret, before):
    redacted = redact(before + template.replace("@@", secret, 1))
    assert redacted == before + template.replace("@@", "[redacted]", 1)
    assert redact(redacted) == redacted
