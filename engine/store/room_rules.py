"""A room's rule files. They are in its store, so that every server has the same ones."""

from agel.engine.errors import AgelError
from agel.engine.redact import secrets_in

from .database import Store
from .team_models import RuleFile

_REVISIONS = "SELECT " + ", ".join(
    f"(SELECT MAX(revision) FROM {table})" for table in ("rule_files", "imported_rules", "lessons")
)


class RoomRules:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.edition: object = None  # of all the room's rules, when that was last asked

    def catch_up(self) -> None:
        self.edition = self._store.tuples(_REVISIONS)

    def watch(self) -> EditionWatch:
        return EditionWatch(self)

    def read(self) -> tuple[dict[str, str], dict[str, str]]:
        """As for a folder: the texts by name, and the faults, of which there are none."""
        present = "SELECT name, text FROM rule_files WHERE text IS NOT NULL ORDER BY name"
        return dict(self._store.tuples(present)), {}

    def add(self, name: str, text: str) -> None:
        if self.read()[0].get(name, text) != text:
            raise AgelError(f"The room has a file {name} already; rename it, and try again.")
        self.put(name, text)

    def put(self, name: str, text: str | None) -> None:
        """Without a text, the file is removed."""
        if text and secrets_in(text):
            raise AgelError(f"{name} holds what looks like a secret, and the store keeps none.")
        with self._store.writing() as database:
            revision = (self._store.tuples(_REVISIONS)[0][0] or 0) + 1
            RuleFile.delete().where(RuleFile.name == name).execute(database)
            RuleFile.insert(name=name, text=text, revision=revision).execute(database)
        self.catch_up()


class EditionWatch:
    """In place of a watch on a file, which another machine's change would never touch."""

    def __init__(self, rules: RoomRules) -> None:
        self._rules = rules
        self._seen: object = None

    def has_changed(self) -> bool:
        if self._rules.edition is None:
            self._rules.catch_up()
        seen, self._seen = self._seen, self._rules.edition
        return seen != self._seen
