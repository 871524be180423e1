"""A room's store as one schema of a PostgreSQL database, which several servers share."""

import select
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from peewee import Database, PeeweeException, PostgresqlDatabase

from agel.engine.home import Home

from .database import Store
from .errors import StoreError
from .migrations import migrate

try:
    import psycopg2
    from psycopg2.extensions import TRANSACTION_STATUS_INTRANS, parse_dsn
except ImportError as error:
    raise StoreError("PostgreSQL needs the extra, as in: pipx install --force '.[server]'") from error

PATIENCE_SECONDS = 5
_WIDE_NUMBERS = {"AUTO": "BIGSERIAL", "INT": "BIGINT"}  # as SQLite's are


class _Database(PostgresqlDatabase):
    def begin(self, opening: str = "BEGIN") -> None:  # type: ignore[override]
        """`atomic(opening)` starts with these statements, in one round trip."""
        try:
            self.execute_sql(opening)  # type: ignore[no-untyped-call]
        except PeeweeException:
            self.close()  # or a lock that timed out would leave its transaction open
            raise


class PostgresStore(Store):
    _faults = (*Store._faults, psycopg2.Error)

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        try:
            self._options: dict[str, Any] = parse_dsn(home.database or "")
        except psycopg2.Error:  # its message would quote the password
            raise StoreError(
                "The database's URL cannot be read; write postgresql://USER@HOST/NAME."
            ) from None
        self._schema = f"agel_{home.room}"
        self.name = f"{self._options.get('host', '')}/{self._options.get('dbname', '')}/{self._schema}"

    def exists(self) -> bool:
        return True

    @contextmanager
    def reading(self) -> Iterator[None]:
        with self._explaining_faults(), self._open().atomic("BEGIN ISOLATION LEVEL REPEATABLE READ"):
            yield

    @contextmanager
    def _transaction(self, database: Any, durable: bool) -> Iterator[None]:
        """Writers take turns in each room, as in SQLite, so what one has read cannot change under it."""
        with database.atomic(f"BEGIN; SELECT pg_advisory_xact_lock(hashtext('{self._schema}'))"):
            yield
            if database.connection().info.transaction_status != TRANSACTION_STATUS_INTRANS:
                raise StoreError("a statement failed")  # or the commit would roll back without a word

    def _open(self) -> Database:
        database: Any = self._database
        if database is None:
            database = self._connect()
            with self._transaction(database, durable=True):
                if not database.execute_sql("SELECT current_schema()").fetchone()[0]:
                    database.execute_sql(f'CREATE SCHEMA "{self._schema}"')
                migrate(database)
            self._database = database
        elif not database.in_transaction() and _has_ended(database.connection()):
            database.close()
        return database  # type: ignore[no-any-return]

    def _connect(self) -> Database:
        options: dict[str, Any] = {"connect_timeout": PATIENCE_SECONDS} | self._options
        limits = ("lock_timeout", "idle_in_transaction_session_timeout")
        settings = [f'search_path="{self._schema}"', *(f"{limit}={PATIENCE_SECONDS}s" for limit in limits)]
        options["options"] = " -c ".join([options.get("options", ""), *settings])
        name = options.pop("dbname", "postgres")
        return _Database(name, field_types=_WIDE_NUMBERS, **options)


def _has_ended(connection: Any) -> bool:
    """An idle connection has nothing to read, unless the server has said goodbye."""
    if connection.closed:
        return True
    news = select.poll()
    news.register(connection, select.POLLIN)
    return bool(news.poll(0))
