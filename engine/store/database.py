"""Opening `cpg.db`, and sharing it between threads and processes."""

import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from peewee import Database, PeeweeException, SqliteDatabase

from agel.engine.home import Home

from .errors import StoreError
from .migrations import migrate
from .models import Version

BUSY_SECONDS = 1


class Store:
    """A home's database, opened at first use. Every fault comes out as a `StoreError`."""

    _faults: tuple[type[Exception], ...] = (PeeweeException, sqlite3.Error, OSError, StoreError)

    def __init__(self, home: Home) -> None:
        self._home = home
        self.name = str(home.store)
        self._database: Database | None = None
        self._inode: int | None = None
        # SQLite makes a second writer sleep and retry; this lock hands over at once.
        self._turn = threading.RLock()

    def exists(self) -> bool:
        return os.path.exists(self._home.store)

    def rows(self, query: Any) -> list[dict[str, Any]]:
        """Run a query. Reading never creates a store."""
        if not self.exists():
            return []
        with self._explaining_faults():
            return list(query.dicts().execute(self._open()))

    def tuples(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        """As `rows`, for SQL text with `?` for each value."""
        if not self.exists():
            return []
        with self._explaining_faults():
            database: Any = self._open()
            return list(database.execute_sql(sql.replace("?", database.param), values).fetchall())

    def insert(self, table: Any, row: dict[str, Any]) -> int:
        """Durably, giving the new id. Every stop waits for this, and peewee would take four times as long."""
        fields = table._meta.fields
        values = {fields[name]: value for name, value in (table._meta.get_default_dict() | row).items()}
        columns, marks = ", ".join(f'"{field.name}"' for field in values), ", ".join("?" * len(values))
        sql = f"INSERT INTO {table._meta.table_name} ({columns}) VALUES ({marks})"
        is_inside = self._database and self._database.in_transaction()
        with self._explaining_faults() if is_inside else self.writing():
            database: Any = self._open()
            sql = sql.replace("?", database.param) + " RETURNING id" * database.returning_clause
            cursor = database.execute_sql(sql, [field.db_value(value) for field, value in values.items()])
            return int(cursor.fetchone()[0] if database.returning_clause else cursor.lastrowid)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Queries in here see one state of a store that exists."""
        with self._explaining_faults(), self._open().atomic():
            yield

    @contextmanager
    def writing(self, *, durable: bool = True) -> Iterator[Database]:
        """A transaction. One that is not `durable` survives a crash, but maybe not a power cut."""
        with self._explaining_faults(), self._turn:
            database = self._open()
            with self._transaction(database, durable):
                yield database

    @contextmanager
    def _transaction(self, database: Any, durable: bool) -> Iterator[None]:
        if not database.in_transaction():
            database.pragma("synchronous", "full" if durable else "normal")
        with database.atomic("IMMEDIATE"):
            yield

    def try_writing(self) -> None:
        """Raise what a write would, without changing or creating the store."""
        if self.exists():
            with self.writing() as database:
                Version.delete().where(Version.number < 0).execute(database)
            return
        folder = next(filter(os.path.exists, self._home.store.parents))
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise StoreError(
                f"The store {self._home.store} cannot be made: {folder} is not a writable folder."
            )

    def close(self) -> None:
        """Close the calling thread's connection."""
        if self._database:
            self._database.close()

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except self._faults as fault:
            if isinstance(fault, StoreError) and fault.__cause__:  # an inner transaction has explained it
                raise
            cause = str(fault).partition("\n")[0]  # PostgreSQL goes on to quote the row
            raise StoreError(f"The store {self.name} cannot be used: {cause}") from fault

    def _open(self) -> Database:
        if self._database and self._is_same_file():
            return self._database
        self._home.make_data_folder()
        with _locked(self._home.data):
            with suppress(FileExistsError):
                self._home.store.touch(mode=0o600, exist_ok=False)
            database = SqliteDatabase(str(self._home.store), timeout=BUSY_SECONDS)
            migrate(database)
            database.pragma("journal_mode", "wal")
            self._database, self._inode = database, self._home.store.stat().st_ino
        return database

    def _is_same_file(self) -> bool:
        """False once the file is removed or replaced, when other processes no longer see what we write."""
        try:
            return self._home.store.stat().st_ino == self._inode
        except FileNotFoundError:
            return False


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Set up one process at a time: SQLite does not wait for its turn to switch to WAL."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
