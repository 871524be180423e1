"""All that the plugin knows about Hermes's insides. Where one of them is missing, it errs towards holding."""

import os
import sys
from typing import Any

# Hermes answers these itself and fires no `transform_tool_result` for them.
UNTRANSFORMED_TOOLS = {"todo", "todo_list", "memory", "session_search", "delegate_task", "clarify"}
UNATTENDED_PLATFORMS = {"cron", "subagent", "curator", "webhook", "msgraph_webhook"}
CHAT_REFUSAL = "BLOCKED: Action denied by user"
PROMPT_REFUSAL = "BLOCKED: User denied"
EDITOR_PROMPT_SECONDS = 60


def _inside(module: str, name: str) -> Any:
    """A name from a module that Hermes has loaded, or None. One that is not loaded has no state to tell."""
    return getattr(sys.modules.get(module), name, None)


def _call(module: str, name: str, *arguments: Any) -> Any:
    function = _inside(module, name)
    return function(*arguments) if function else None


def home() -> str:
    """The current profile's home. Hermes's own `get_hermes_home` costs a tenth of a verdict."""
    chosen = (
        _call("hermes_constants", "get_hermes_home_override") or os.environ.get("HERMES_HOME", "").strip()
    )
    return str(chosen or os.path.expanduser("~/.hermes"))


def is_remote() -> bool:
    return (os.environ.get("TERMINAL_ENV") or "local") != "local"


def working_directory(tool: str, task: str) -> str:
    """Where relative paths start, before any `workdir` argument. The terminal keeps a record of its own."""
    if tool == "terminal":
        key = _call("tools.approval", "get_current_session_key", "") or task
        folder = _recorded_cwd(key) or _workspace(task) or _recorded_cwd(task)
    else:
        folder = _recorded_cwd(task) or _workspace(task)
    folder = folder or os.environ.get("TERMINAL_CWD") or "."
    return folder if folder.startswith("/") else os.path.abspath(os.path.expanduser(folder))


def _recorded_cwd(key: str) -> str | None:
    folder: str | None = _call("tools.terminal_tool", "get_session_cwd", key)
    return folder


def _workspace(task: str) -> str | None:
    return (_call("tools.terminal_tool", "resolve_task_overrides", task) or {}).get("cwd")


def prompt_reaches_a_person() -> bool:
    """Whether an `approve` directive would be put to someone, rather than passed or refused unseen."""
    approval: Any = sys.modules.get("tools.approval")
    try:
        if approval._YOLO_MODE_FROZEN or approval.is_current_session_yolo_enabled() or answers_itself():
            return False
        interactive = approval._is_interactive_cli()
        if approval._is_gateway_approval_context() or (
            interactive and approval.env_var_enabled("HERMES_EXEC_ASK")
        ):
            return approval.get_current_session_key() in approval._gateway_notify_cbs
        return bool(interactive and _prompter() and not _is_single_query())
    except AttributeError:
        return False


def answers_itself() -> bool:
    """True in a subagent and in the background review, whose prompts Hermes answers for them."""
    return getattr(_prompter(), "__name__", "").endswith(("auto_deny", "auto_approve"))


def has_live_terminal() -> bool:
    """True in the interactive CLI, as opposed to `chat -q` and `-z`."""
    return _live_cli() is not None


def _live_cli() -> Any:
    return getattr(_call("hermes_cli.plugins", "get_plugin_manager"), "_cli_ref", None)


def _prompter() -> Any:
    return _call("tools.terminal_tool", "_get_approval_callback")


def _is_single_query() -> bool:
    """`chat -q` has the CLI's prompt, but no screen to show it on."""
    return getattr(getattr(_prompter(), "__self__", None), "_app", "not the CLI") is None


def person_said_no(message: str, seconds: float) -> bool:
    """The CLI and editors word a prompt that timed out as a refusal, so only the clock can tell."""
    if _call("tools.interrupt", "is_interrupted"):
        return False
    if message.startswith(CHAT_REFUSAL):
        return True
    return message.startswith(PROMPT_REFUSAL) and seconds < _prompt_seconds()


def _prompt_seconds() -> float:
    if getattr(_prompter(), "__module__", "").startswith("acp_adapter"):
        return EDITOR_PROMPT_SECONDS
    now = _call("tools.approval", "_get_approval_timeout") or 0
    at_start = (_inside("cli", "CLI_CONFIG") or {}).get("approvals", {}).get("timeout", now)
    return min(int(now), int(at_start))


def without_skill_body(message: str) -> str | None:
    """What the person typed after `/skill`, out of the message that Hermes makes of it."""
    extract = _inside("agent.skill_commands", "extract_user_instruction_from_skill_message")
    typed: str | None = extract(message) if extract else message
    return typed


def dispatch_without_running(tool: str, args: dict[str, Any]) -> str | None:
    """Put a call to Hermes's own `pre_tool_call` dispatch, and return its refusal, if any."""
    from hermes_cli.plugins import resolve_pre_tool_block  # type: ignore[import-not-found]

    refusal: str | None = resolve_pre_tool_block(
        tool, args, session_id="agel-probe", tool_call_id="agel-probe"
    )
    return refusal


def show_in_terminal(text: str) -> bool:
    """Print the text if the CLI has streamed its answer, for then it shows no change to that answer."""
    cli = _live_cli()
    if not getattr(cli, "_stream_box_opened", False):
        return False
    cli._emit_stream_text("\n")  # the answer's last line is still in its buffer
    _call("cli", "_cprint", f"\n{text}")
    return True
