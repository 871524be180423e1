"""Finding workflows: the operator's, and those that ship. One of the operator's replaces its namesake."""

from contextlib import suppress
from pathlib import Path

from ..errors import AgelError
from ..home import Home
from . import definition, document
from .definition import Located, Workflow, WorkflowError

SHIPPED = Path(__file__).with_name("shipped")
SUFFIXES = (".yaml", ".yml")


def folder(home: Home) -> Path:
    return home.data / "workflows"


def files_in(place: Path) -> list[Path]:
    return sorted(file for file in place.glob("[!.]*") if file.suffix.lower() in SUFFIXES)


def names_file(word: str) -> bool:
    return "/" in word or word.lower().endswith(SUFFIXES)


class Library:
    """The workflows as they are now. A broken file is kept in `broken`, under its stem."""

    def __init__(self, home: Home, *, check_guards: bool = True, mentioning: str = "") -> None:
        """Parsing is slow, so `mentioning` passes over files that cannot hold a workflow of that name."""
        self.workflows: dict[str, Workflow] = {}
        self.broken: dict[str, WorkflowError] = {}
        for file in files_in(SHIPPED) + files_in(folder(home)):
            try:
                if mentioning in (source := document.read(file)) or mentioning == file.stem:
                    self._add(definition.parse(source, file, check_guards=check_guards))
            except WorkflowError as error:
                self.broken[file.stem] = error

    def _add(self, workflow: Workflow) -> None:
        if (other := self.workflows.get(workflow.name)) and other.file.parent != SHIPPED:
            raise WorkflowError(workflow.file, [Located(f"{other.file.name} is named `{other.name}` too", 1)])
        self.workflows[workflow.name] = workflow

    @property
    def problems(self) -> list[str]:
        return [fault for error in self.broken.values() for fault in error.faults]

    def find(self, name: str) -> Workflow:
        if name in self.broken:
            raise self.broken[name]
        if name not in self.workflows:
            hint = document.suggestion(name, self.workflows)
            raise AgelError("\n".join([f"there is no workflow `{name}`; {hint}", *self.problems]))
        return self.workflows[name]


def find(home: Home, word: str) -> Workflow:
    """By its name or its file, with its guards unchecked."""
    if names_file(word):
        file = Path(word).expanduser().absolute()
        return definition.parse(document.read(file), file, check_guards=False)
    with suppress(AgelError):
        return Library(home, check_guards=False, mentioning=word).find(word)
    return Library(home, check_guards=False).find(word)  # for a message that knows of the others
