"""The schema's history. To change it, append a step (see `playhouse.migrate`) and update the models."""

from collections.abc import Callable

from peewee import Database, SchemaManager, fn

from .errors import StoreError
from .models import Decision, Episode, Grant, Hold, ImportedRule, Lesson, Memory, Proposal, Trace, Version

TABLES = (Version, Decision, Memory, Trace, Hold, Grant, Episode, Lesson, ImportedRule, Proposal)

# STEPS[0] takes a store from version 1 to version 2, and so on.
STEPS: list[Callable[[Database], None]] = []


def migrate(database: Database) -> None:
    """Bring a new or older store up to date, all or nothing. Any other is left as it is."""
    latest = len(STEPS) + 1
    found = _version(database)
    if found > latest:
        raise StoreError(
            f"it has version {found}, and this AGEL-Comp knows up to {latest}; upgrade AGEL-Comp"
        )
    if found == latest:
        return
    with database.atomic():
        if found:
            for step in STEPS[found - 1 :]:
                step(database)
        else:
            for table in TABLES:
                SchemaManager(table, database).create_all()
        Version.insert(number=latest).execute(database)


def _version(database: Database) -> int:
    tables = database.get_tables()
    if not tables:
        return 0
    if "versions" not in tables:
        raise StoreError("it is another program's database; move it away")
    return int(Version.select(fn.MAX(Version.number)).scalar(database))
