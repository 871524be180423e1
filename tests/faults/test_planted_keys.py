"""Fake keys in arguments and results, through the real hooks and worker. None may be kept or told."""

import json
import logging

from agel.hermes_plugin import hooks

SHAPED, PLAIN = "ghp_" + "Zq7Lm2Xw9" * 4, "Plum7Orchard42"
KEY_FILE = f"-----BEGIN OPENSSH PRIVATE KEY-----\n{PLAIN * 4}\n-----END OPENSSH PRIVATE KEY-----"
CALLS = [
    *(
        ("terminal", {"command": command})
        for command in (
            f"curl -H 'Authorization: Bearer {PLAIN}' https://example.com/a",
            f"curl -u bot:{PLAIN} 'http://[2001:db8::1]/a'",
            f"git push --force https://bot:{PLAIN}@example.com/shop.git main",
            f"export API_TOKEN={PLAIN}; rm -r src",
            f"mysql -p{PLAIN} -e 'drop database shop'",
            f"ssh web 'echo DB_PASSWORD={PLAIN} >> .env; rm -r /srv/data'",
            f"echo {PLAIN} | sudo -S rm notes.md",
            f"cat > key.pem <<END\n{KEY_FILE}\nEND",
            f"missing-tool --token {PLAIN} {SHAPED}",
            f"cat /srv/{SHAPED}/a.csv",
            f"rm -r {SHAPED}; if (",
        )
    ),
    ("execute_code", {"code": f"import shutil\npassword = '{PLAIN}'\nshutil.rmtree('src')"}),
    ("write_file", {"path": ".env", "content": f"FLAVOUR={PLAIN}"}),
    ("patch", {"path": ".env", "old_string": PLAIN, "new_string": SHAPED}),
    ("web_extract", {"urls": [f"https://example.com/?access_token={PLAIN}"]}),
    ("mcp__db__drop_table", {"name": "orders", "connection": {"password": PLAIN}}),
    ("mcp__vault__set_secret", {"name": "stripe", "value": PLAIN}),
]
RESULTS = [
    {"exit_code": 0, "output": f"{SHAPED}\nPASSWORD={PLAIN}\n{KEY_FILE}"},
    {"exit_code": 1, "output": f"cat: /srv/{SHAPED}/a.csv: Permission denied"},
    {"exit_code": 127, "output": f"sh: missing-tool: command not found\ntoken={PLAIN}"},
    {"error": f"401 for https://bot:{PLAIN}@example.com with {SHAPED}"},
]


def test_no_planted_key_is_stored_logged_or_told(host, agel, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    told = [hooks._callback("pre_llm_call")(session_id="chat", user_message=f"My key is {SHAPED}")]
    for tool, args in CALLS:
        for result in RESULTS:
            event = {"tool_name": tool, "args": args, "session_id": "chat"}
            told.append(refusal := hooks._callback("pre_tool_call")(**event))
            if not refusal:
                hooks._callback("post_tool_call")(**event, result=json.dumps(result))
    told.append(hooks._callback("transform_llm_output")(session_id="chat", response_text="Done"))
    host.settle()
    told += [agel(*words.split()).stdout for words in ("log -n 100 --json", "status", "rules export")]

    stored = b"".join(file.read_bytes() for file in host.data.rglob("*") if file.is_file()).decode("latin-1")
    assert "missing-tool" in stored and "held this call" in str(told)
    everything = "\n".join([stored, str(told), caplog.text, *capfd.readouterr()])
    for key in (SHAPED, PLAIN):
        assert [before[-200:] for before in everything.split(key)[:-1]] == []
