"""The schema's history. To change it, append a step (see `playhouse.migrate`) and update the models."""

from collections.abc import Callable
from typing import Any

from peewee import Database, Model, SchemaManager, fn

from . import models, team_models
from .errors import DAMAGED, StoreError
from .models import Version

ADDED_IN_2: list[type[Model]] = [models.Triple, models.Name, models.Edition, models.Job, models.JobEvent]
ADDED_IN_2 += [team_models.Room, team_models.Member, team_models.Token]
ADDED_IN_2 += [team_models.RuleFile, team_models.Record, team_models.Inquiry]
TABLES: list[type[Model]] = [
    Version,
    models.Decision,
    models.Memory,
    models.Trace,
    models.Hold,
    models.Grant,
    models.Episode,
    models.Lesson,
    models.ImportedRule,
    models.Proposal,
    *ADDED_IN_2,
]


def _create(tables: list[type[Model]], database: Database) -> None:
    for table in tables:
        SchemaManager(table, database).create_all()


def _to_version_2(database: Any) -> None:
    _create(ADDED_IN_2, database)
    texts = {
        "proposals": ["facts"],
        "holds": ["answered_by"],
        "decisions": ["caller", "intent", "answered_by"],
    }
    for table, columns in texts.items():
        for column in columns:
            database.execute_sql(f"ALTER TABLE {table} ADD COLUMN {column} TEXT")
    SchemaManager(models.Decision, database).create_indexes()


# STEPS[0] takes a store from version 1 to version 2, and so on.
STEPS: list[Callable[[Database], None]] = [_to_version_2]


def migrate(database: Database, furnish: Callable[[Database], None] | None = None) -> None:
    """Bring a new or older store up to date, all or nothing. Any other is left as it is.

    `furnish` gives a new one its first rows.
    """
    latest = len(STEPS) + 1
    found = _version(database)
    if found > latest:
        cause = f"it has version {found}, and this AGEL-Comp knows up to {latest}"
        raise StoreError(cause, "Upgrade AGEL-Comp, and restart Hermes.")
    if found == latest:
        return
    with database.atomic():
        if found:
            for step in STEPS[found - 1 :]:
                step(database)
        else:
            _create(TABLES, database)
            if furnish:
                furnish(database)
        Version.insert(number=latest).execute(database)


def _version(database: Database) -> int:
    tables = database.get_tables()
    if not tables:
        return 0
    if "versions" not in tables:
        raise StoreError("it is another program's database", DAMAGED)
    return int(Version.select(fn.MAX(Version.number)).scalar(database))
