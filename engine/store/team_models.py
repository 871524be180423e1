"""The tables of a team. Only the default room's store lists the rooms, their members and their tokens."""

from peewee import AutoField, BooleanField, CompositeKey, DoubleField, IntegerField, Model

from .models import Json, Text


class Room(Model):
    slug = Text(primary_key=True)
    name = Text()
    owner = Text(null=True)

    class Meta:
        table_name = "rooms"


class Member(Model):
    name = Text()
    room = Text()

    class Meta:
        table_name = "members"
        primary_key = CompositeKey("name", "room")


class Token(Model):
    id = AutoField()
    digest = Text(unique=True)
    name = Text()
    is_person = BooleanField()
    at = DoubleField()
    expires = DoubleField()
    revoked = BooleanField(default=False)

    class Meta:
        table_name = "tokens"


class RuleFile(Model):
    """A room's rule file. One that was removed stays without its text, so that servers hear of that."""

    name = Text(primary_key=True)
    text = Text(null=True)
    revision = IntegerField()

    class Meta:
        table_name = "rule_files"


class Record(Model):
    """A decision record: `draft` until the room's owner makes it `accepted` or `rejected`."""

    id = AutoField()
    at = DoubleField()
    type = Text()
    title = Text()
    context_md = Text()
    options_md = Text()
    recommendation_md = Text()
    proposer = Text()
    state = Text(default="draft", index=True)
    decided_by = Text(null=True)
    decided_at = DoubleField(null=True)

    class Meta:
        table_name = "records"


class Inquiry(Model):
    """A question that was put to the room, and what it was told."""

    id = AutoField()
    at = DoubleField(index=True)
    conversation = Text(index=True)
    caller = Text()
    question = Text()
    answer = Json()

    class Meta:
        table_name = "inquiries"
