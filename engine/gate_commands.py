"""The worker requests that judge no call: `/agel` commands, and the model's own two tools."""

import json
from typing import TYPE_CHECKING, Any

from . import gate_text
from .errors import AgelError
from .proof_text import plain
from .settings import SettingsFile

if TYPE_CHECKING:
    from .guard import Guard

Reply = dict[str, Any]


class Commands:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._journal = guard.journal
        self._settings = SettingsFile(guard.home)

    def why(self, decision_id: int | None) -> Reply:
        row = self._guard.past_decision(decision_id)
        return {"text": f"{gate_text.decision(row)}\n\n{plain(row['explanation'])}", "decision": row}

    def rules(self, args: Reply, cwd: str | None, remote: bool | None) -> Reply:
        """The model's `agel_comp` tool. The call has been judged already, like any other."""
        from .rules.actions import Actions

        if "reset" in str(args.get("action")).lower() and self._is_monitoring():
            raise AgelError("A reset needs a person's yes, and in monitor mode nobody is asked.")
        answer = Actions(self._guard, by_operator=False, cwd=cwd, remote=self._is_remote(remote)).run(args)
        return {"result": json.dumps(answer, ensure_ascii=False)}

    def draft(self, text: str | None, model: Reply | None = None) -> Reply:
        from .rules import drafting

        if model is None:
            return {"ask_model": drafting.question(self._guard, text)}
        return {"text": drafting.queue(self._guard, _answer_of(model))}

    def graph(self, args: Reply) -> Reply:
        """The model's `agel_graph` tool."""
        from .graph import tool

        return {"result": json.dumps(tool.run(self._guard, args), ensure_ascii=False)}

    def ask_graph(self, question: str, model: Reply | None = None) -> Reply:
        from .graph import plain_questions

        if model is None:
            return {"ask_model": plain_questions.question(self._guard, question)}
        return {"text": plain_questions.answer(self._guard, _answer_of(model))}

    def extract(self, file: str | None, session: str | None, model: Reply | None = None) -> Reply:
        from .graph.extraction import Extraction

        extraction = Extraction(self._guard, file, session)
        if model is None:
            return {"ask_model": extraction.question()}
        return {"text": extraction.queue(_answer_of(model))}

    def health(self) -> Reply:
        self._guard.refresh()
        settings = self._settings.current()
        problems = [*self._guard.problems, *settings.problems, *self._journal.problems()]
        try:
            judge = self._judges_health()
        except AgelError as fault:
            judge = "failing"
            problems.append(f"remote judge: {fault}")
        states = {"mode": settings.mode, "flow": settings.flow, "remote_judge": judge}
        return states | {"problems": list(dict.fromkeys(problems))}

    def _judges_health(self) -> str:
        if (settings := self._settings.remote_judge()) is None:
            return "off"
        from .team.remote_judge import RemoteJudge

        return RemoteJudge(self._guard.home, settings).health()

    def _is_monitoring(self) -> bool:
        return self._settings.current().mode == "monitor"

    def _is_remote(self, reported: bool | None) -> bool:
        return self._settings.current().is_remote if reported is None else reported


def _answer_of(model: Reply) -> Any:
    if "error" in model:
        raise AgelError(f"Nothing has changed, as the model gave no answer: {model['error']}.")
    return model["answer"]
