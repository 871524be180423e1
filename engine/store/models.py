"""The tables. They are bound to no database: one process may serve several, of either dialect."""

import json
import time
from typing import Any

from peewee import AutoField, BlobField, BooleanField, DoubleField, IntegerField, Model, TextField


class Text(TextField):
    """Text for people to read, without the lone surrogates and NULs that databases refuse."""

    def db_value(self, value: str | None) -> str | None:
        return value and value.encode(errors="replace").decode().replace("\0", "?")


class Json(TextField):
    def db_value(self, value: Any) -> str | None:
        return None if value is None else json.dumps(value, separators=(",", ":"))

    def python_value(self, value: str | None) -> Any:
        return None if value is None else json.loads(value)


class Version(Model):
    """One row for each migration that has run."""

    number = IntegerField(primary_key=True)

    class Meta:
        table_name = "versions"


class Decision(Model):
    id = AutoField()
    at = DoubleField(index=True)
    call_id = Text(index=True)
    session = Text(null=True)
    tool = Text()
    summary = Text()
    cwd = Text()
    verdict = Text()
    reason = Text()
    rules = Json()
    facts = Json()
    explanation = Json(null=True)
    cited = Text(null=True, index=True)  # the ids of the rules that stopped the call, each between spaces
    key = Text(null=True)
    handling = Text(null=True)
    ran = BooleanField(default=False)
    exit_code = IntegerField(null=True)
    error = Text(null=True)
    caller = Text(null=True, index=True)  # who asked a room
    intent = Text(null=True)  # in their words
    answered_by = Text(null=True)

    class Meta:
        table_name = "decisions"


class Memory(Model):
    """Facts that a conversation has gathered, such as the files it made."""

    id = AutoField()
    conversation = Text(index=True)
    facts = Json()

    class Meta:
        table_name = "memories"


class Trace(Model):
    """A piece of what a conversation took in, as keyed hashes."""

    id = AutoField()
    conversation = Text(index=True)
    origin = Text()
    source = Text()
    hashes = BlobField()

    class Meta:
        table_name = "traces"


class Approvable(Model):
    """What holds and grants share. The id is that of the first decision with this key."""

    id = IntegerField(primary_key=True)
    key = Text(unique=True)
    at = DoubleField()
    tool = Text()
    summary = Text()
    reason = Text()


class Hold(Approvable):
    session = Text(null=True)
    state = Text()
    attempts = IntegerField(default=1)
    expires = DoubleField()
    announced = BooleanField(default=False)  # to a person while it waits; to the learner once it is denied
    answered_by = Text(null=True)

    class Meta:
        table_name = "holds"


class Grant(Approvable):
    class Meta:
        table_name = "grants"


class Episode(Model):
    """How one subject of a call fared. The `cause` of a success is `none`."""

    id = AutoField()
    at = DoubleField()
    digest = Text(index=True)
    machine = Text()
    anchor = Text()
    cause = Text()
    link = Text()
    subject = Text()
    error = Text()
    factors = Json()
    reported = BooleanField(default=False)  # by `learn_from`, rather than observed
    marks = Text()  # a short hash of each factor, to search by

    class Meta:
        table_name = "episodes"
        indexes = ((("anchor", "cause"), False),)


class Revised(Model):
    """A rule that workers keep loaded. One that is no longer `live` stays, so that they hear of that."""

    id = AutoField()
    at = DoubleField(default=time.time)
    revision = IntegerField(index=True)
    live = BooleanField(default=True)
    reset_at = DoubleField(null=True)


class Lesson(Revised):
    """A learned clause."""

    machine = Text()
    anchor = Text()
    cause = Text()
    body = Json(index=True)
    clause = Text()
    error = Text()
    repair = Text(default="")
    evidence = Json()
    derivation = Json()
    failed_at = DoubleField()
    probed_at = DoubleField(default=0)
    doubted = BooleanField(default=False)
    reported = BooleanField(default=False)

    class Meta:
        table_name = "lessons"


class ImportedRule(Revised):
    head = Text()
    body = Text()
    scope = Text()  # rules with one scope share their helper predicates
    confirmed = BooleanField()

    class Meta:
        table_name = "imported_rules"


class Proposal(Model):
    """A change that waits in the review queue, or once did."""

    id = AutoField()
    at = DoubleField()
    kind = Text()
    title = Text()
    text = Text()  # as a rule file
    rules = Json(default=list)  # the imported rules that it would confirm
    facts = Json(null=True)  # that it would add to the graph
    state = Text(default="waiting")

    class Meta:
        table_name = "proposals"


class Triple(Model):
    """A fact of the knowledge graph."""

    subject = Text()
    relation = Text()
    object = Text()
    datatype = Text()  # of an RDF literal; empty for a name
    source = Text()
    at = DoubleField()

    class Meta:
        table_name = "triples"
        primary_key = False
        indexes = (
            (("subject", "relation", "object", "datatype"), True),
            (("object", "relation", "subject"), False),
            (("relation", "subject", "object"), False),
        )


class Name(Model):
    """The IRI that a name in the graph came from."""

    name = Text(primary_key=True)
    iri = Text(unique=True)

    class Meta:
        table_name = "names"


class Edition(Model):
    """One row, which changes whenever the graph does."""

    stamp = Text(primary_key=True)

    class Meta:
        table_name = "editions"


class Job(Model):
    """Where a job workflow's latest run stands; see `Run` in engine/workflows/run.py."""

    name = Text(primary_key=True)
    revision = IntegerField()
    run = Json()

    class Meta:
        table_name = "jobs"


class JobEvent(Model):
    id = AutoField()
    at = DoubleField()
    workflow = Text()
    run = IntegerField()
    state = Text()
    event = Text()
    to = Text(null=True, column_name="next_state")
    detail = Text()

    class Meta:
        table_name = "job_events"
        indexes = ((("workflow", "id"), False),)
