"""All that the plugin knows about Hermes's insides. Where one of them is missing, it errs towards holding."""

import copy
import os
import sys
from typing import Any

# Hermes answers these itself and fires no `transform_tool_result` for them.
UNTRANSFORMED_TOOLS = {"todo", "todo_list", "memory", "session_search", "delegate_task", "clarify"}
UNTRANSFORMED_TOOLS |= {"read_terminal", "read_window_below", "message_agent", "setup_mcp", "gui_tour"}
UNTRANSFORMED_TOOLS |= {"desktop_preview", "drive_preview", "annotate_preview"}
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


def is_isolated() -> bool:
    """Under `plugins.isolation: host`, the plugin has a process of its own and sees none of Hermes."""
    return "hermes_cli.plugin_host_wire" in sys.modules and "HERMES_PLUGIN_HOST_PROCESS" in os.environ


def _terminal_setting(name: str) -> str | None:
    """A process that serves several profiles keeps each one's settings out of its environment."""
    read = _inside("tools.terminal_scope", "terminal_env") or os.environ.get
    return read(name) or None


def is_remote() -> bool | None:
    """None until Hermes has read its `terminal.backend`, which an editor's does only to run a command."""
    if is_isolated():  # with no sure folder, this disk would show the wrong files
        return True
    backend = _terminal_setting("TERMINAL_ENV")
    return backend != "local" if backend else None


def working_directory(tool: str, task: str) -> str | None:
    """Where relative paths start, before any `workdir` argument. The terminal keeps a record of its own."""
    if is_isolated():
        return None
    if tool == "terminal":
        key = _call("tools.approval", "get_current_session_key", "") or task
        folder = _recorded_cwd(key) or _workspace(task) or _recorded_cwd(task)
    else:
        folder = _recorded_cwd(task) or _workspace(task)
    folder = folder or _first_folder() or "."
    return folder if folder.startswith("/") else os.path.abspath(os.path.expanduser(folder))


def _first_folder() -> str | None:
    """A container starts in a folder of its own, whatever `TERMINAL_CWD` says."""
    config = is_remote() and _call("tools.terminal_tool", "_get_env_config")
    return config["cwd"] if config else _terminal_setting("TERMINAL_CWD")


def _recorded_cwd(key: str) -> str | None:
    folder: str | None = _call("tools.terminal_tool", "get_session_cwd", key)
    return folder


def _workspace(task: str) -> str | None:
    return (_call("tools.terminal_tool", "resolve_task_overrides", task) or {}).get("cwd")


def as_the_tool_gets(tool: str, args: dict[str, Any]) -> dict[str, Any]:
    """Models often write a list as JSON text, which Hermes decodes only after the hook."""
    for value in args.values():
        if isinstance(value, list | dict) or (isinstance(value, str) and value.lstrip()[:1] in ("[", "{")):
            return _call("model_tools", "coerce_tool_args", tool, copy.deepcopy(args)) or args
    return args


def prompt_reaches_a_person() -> bool:
    """Whether an `approve` directive would be put to someone, rather than passed or refused unseen."""
    approval: Any = sys.modules.get("tools.approval")
    try:
        if _skips_prompts(approval) or answers_itself() or _is_single_query():
            return False
        interactive = approval._is_interactive_cli()
        if approval._is_gateway_approval_context() or (
            interactive and approval.env_var_enabled("HERMES_EXEC_ASK")
        ):
            return approval.get_current_session_key() in approval._gateway_notify_cbs
        return bool(interactive and (_prompter() or _hides_prompter()))
    except AttributeError:
        return False


def _skips_prompts(approval: Any) -> bool:
    if approval._YOLO_MODE_FROZEN or approval.is_current_session_yolo_enabled():
        return True
    # `approvals.mode: off` passes an `approve` unseen, unless the gate is one that heeds YOLO alone.
    heeded = approval._run_approval_gate.__code__.co_names
    heeds_yolo_alone = "_YOLO_MODE_FROZEN" in heeded and "_get_approval_mode" not in heeded
    return not heeds_yolo_alone and approval.is_approval_bypass_active()


def _hides_prompter() -> bool:
    """The prompter belongs to the agent's thread, and a Hermes that times its hooks runs them on others.

    It is taken on trust only where Hermes marks the runs that nobody answers.
    """
    return bool(
        _inside("hermes_cli.plugins", "_resolve_hook_callback_timeout")
        and _inside("tools.approval_context", "_is_single_query_approval_context")
        and _inside("agent.delegation_context", "is_delegated_child_context")
    )


def answers_itself() -> bool:
    """True in a subagent and in the background review, whose prompts Hermes answers for them."""
    return bool(
        getattr(_prompter(), "__name__", "").endswith(("auto_deny", "auto_approve"))
        or _call("tools.skill_provenance", "is_background_review")
        or _call("agent.delegation_context", "is_delegated_child_context")
    )


def has_live_terminal() -> bool:
    """True in the interactive CLI, as opposed to `chat -q` and `-z`."""
    return _live_cli() is not None


def _live_cli() -> Any:
    return getattr(_call("hermes_cli.plugins", "get_plugin_manager"), "_cli_ref", None)


def _prompter() -> Any:
    return _call("tools.terminal_tool", "_get_approval_callback")


def _is_single_query() -> bool:
    """`chat -q` has the CLI's prompt, but no screen to show it on."""
    if _call("tools.approval_context", "_is_single_query_approval_context"):
        return True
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
    limits = (
        _call(module, "_get_approval_timeout") for module in ("tools.approval_context", "tools.approval")
    )
    now = next(filter(None, limits), 0)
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
