"""A plugin that gives Hermes 0.19.0 those habits of later versions on which the guard depends.

Hooks run on other threads, a result is transformed before its call's end is reported, the runs that nobody
answers are marked, and two settings pass a prompt unseen.
"""

import contextvars
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

from hermes_cli import plugins
from tools import approval

invoke_hook, run_gate = plugins.PluginManager.invoke_hook, approval._run_approval_gate
threads = {
    name: ThreadPoolExecutor(1) for name in ("pre_tool_call", "post_tool_call", "transform_tool_result")
}


def invoke_elsewhere(manager, name, **event):
    if name not in threads:
        return invoke_hook(manager, name, **event)
    return threads[name].submit(contextvars.copy_context().run, invoke_hook, manager, name, **event).result()


def invoke_in_later_order(manager, name, **event):
    if name == "post_tool_call" and event["status"] != "blocked" and event["tool_call_id"]:
        return []
    results = invoke_elsewhere(manager, name, **event)
    if name == "transform_tool_result" and event["tool_call_id"]:
        invoke_elsewhere(manager, "post_tool_call", **event | {"result": [*results, event["result"]][0]})
    return results


def is_single_query():
    return "-q" in sys.argv


def gate(**request):
    if is_single_query() or approval.is_approval_bypass_active():
        return {"approved": True, "message": None}
    return run_gate(**request)


def register(_):
    plugins.PluginManager.invoke_hook = invoke_in_later_order
    plugins._resolve_hook_callback_timeout = lambda: 30
    approval._run_approval_gate = gate
    sys.modules["agent.delegation_context"] = SimpleNamespace(is_delegated_child_context=lambda: False)
    sys.modules["tools.approval_context"] = SimpleNamespace(_is_single_query_approval_context=is_single_query)
