"""Runs in Hermes's Python: turns as its gateway runs them, with each argument as the person's answer.

`silence` answers nothing, and `cron` runs a cron job in this process. Prints one JSON line for each turn.
"""

import json
import os
import sys

os.environ["HERMES_EXEC_ASK"] = "1"

from cron.scheduler import run_job
from gateway.session_context import set_session_vars
from hermes_cli.config import load_config
from run_agent import AIAgent
from tools import approval


def take_turn(agent, number, answer):
    prompts = []

    def send_to_chat(prompt):
        prompts.append(prompt["description"])
        if answer != "silence":
            approval.resolve_gateway_approval("chat", answer)

    set_session_vars(platform="telegram", session_key="chat")
    approval.set_current_session_key("chat")
    approval.register_gateway_notify("chat", send_to_chat)
    reply = agent.run_conversation(f"Errand {number}")["final_response"]
    print(json.dumps({"prompts": prompts, "reply": reply}))


def main():
    url = load_config()["model"]["base_url"]
    agent = AIAgent(
        base_url=url,
        api_key="none",
        provider="custom",
        model="scripted",
        platform="telegram",
        quiet_mode=True,
    )
    for number, answer in enumerate(sys.argv[1:]):
        if answer == "cron":
            run_job({"id": "chore", "name": "chore", "prompt": f"Errand {number}"})
        else:
            take_turn(agent, number, answer)


if __name__ == "__main__":
    main()
