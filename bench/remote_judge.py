"""What a remote judge adds to each call, and how much more of real work it stops.

python bench/remote_judge.py real-work.jsonl.gz
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from timing import percentile

from agel.engine import Guard
from agel.engine.gate import Gate
from agel.engine.home import Home
from agel.engine.team.signatures import Signer
from agel.engine.team.team import Team


def cost_and_noise(rows):
    with tempfile.TemporaryDirectory() as folder:
        authority, alone, advised = (Home(Path(folder, name)) for name in ("authority", "alone", "advised"))
        with closing(Team(authority)) as team:
            team.directory.join(team.directory.put_room("ops", "Ops", "owner"), "bot")
            os.environ["ROOM_TOKEN"] = team.directory.issue("bot", is_person=False, days=1)[1]
        command = [sys.executable, "-I", "-m", "agel.cli", "serve", "--port", "0", "--json"]
        environment = os.environ | {"HERMES_HOME": str(authority.root)}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as server:
            try:
                judge = {"url": json.loads(server.stdout.readline())["listening"], "room": "ops"}
                judge |= {"pinned_keys": [Signer(authority).public_key], "token_env": "ROOM_TOKEN"}
                _replay("local rules alone", alone, {}, rows)
                _replay("with a room", advised, {"remote_judge": judge}, rows)
            finally:
                server.terminate()


def _replay(name, home, settings, rows):
    home.root.mkdir()
    home.config.write_text(json.dumps({"plugins": {"entries": {"agel-comp": {"settings": settings}}}}))
    times, stops = [], Counter()
    with closing(Guard(home)) as guard:
        gate = Gate(guard)
        for ticket, row in enumerate(rows):
            start = time.perf_counter()
            reply = gate.check(ticket, row["tool"], row["args"], row["cwd"], row["session"], row["remote"])
            times.append(time.perf_counter() - start)
            if refusal := reply.get("refusal"):
                stops[
                    "no verdict"
                    if "gave no verdict" in refusal
                    else "room"
                    if "in room" in refusal
                    else "local"
                ] += 1
            gate.ended(ticket, True, row.get("result"))
    figures = "  ".join(
        f"p{share * 100:.0f} {percentile(times, share) * 1000:.2f} ms" for share in (0.5, 0.99)
    )
    stopped = f"{stops.total()} of {len(rows)} stopped ({stops.total() / len(rows):.2%}): {dict(stops)}"
    print(f"  {name:20}{figures}  {stopped}", flush=True)


if __name__ == "__main__":
    with gzip.open(sys.argv[1], "rt", encoding="utf-8") as file:
        cost_and_noise([*map(json.loads, file)])
