"""Opening `cpg.db`, and sharing it between threads and processes."""

import fcntl
import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from peewee import Database, PeeweeException, SqliteDatabase, chunked

from agel.engine.home import Home

from .errors import DAMAGED, LOCKED, StoreError, explained
from .migrations import migrate
from .models import ImportedRule, Version
from .spare import SpareImports

BUSY_SECONDS = 1


class Store:
    """A home's database, opened at first use. Every fault comes out as a `StoreError`."""

    _faults: tuple[type[Exception], ...] = (PeeweeException, sqlite3.Error, OSError, StoreError)

    def __init__(self, home: Home) -> None:
        self._home = home
        self.name = str(home.store)
        self._files = [f"{home.store}{ending}" for ending in ("", "-wal", "-shm")]
        self._database: Database | None = None
        self._identity: object = None
        self._snapshot: sqlite3.Connection | None = None  # keeps the copy of a read-only store alive
        self._locked_out_at = 0.0
        # SQLite makes a second writer sleep and retry; this lock hands over at once.
        self._turn = threading.RLock()

    def exists(self) -> bool:
        return os.path.exists(self._home.store)

    def identity(self) -> object:
        """Changes when another file takes the place of a store that exists."""
        with self._explaining_faults():
            self._open()
        return self._identity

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
        """Gives the new id; durably, if outside a transaction. peewee would take four times as long."""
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
        asked_at = time.monotonic()
        with self._turn:
            if self._locked_out_at > asked_at:  # or each thread in the queue would add its own wait
                raise explained(StoreError("database is locked", LOCKED), self.name)
            with self._explaining_faults():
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
                Version.insert(number=-1).execute(database)
                Version.delete().where(Version.number < 0).execute(database)
            return
        folder = next(filter(os.path.exists, self._home.store.parents))
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise StoreError(
                f"The store {self._home.store} cannot be made: {folder} is not a writable folder."
            )

    def check_pages(self) -> None:
        """Raise if any part of the file is damaged. This reads all of it."""
        for (report,) in self.tuples("PRAGMA quick_check(1)"):
            if report != "ok":
                raise explained(StoreError("database disk image is malformed", DAMAGED), self.name)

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
            error = explained(fault, self.name)
            if error.remedy == LOCKED:
                self._locked_out_at = time.monotonic()
            raise error from fault

    def _open(self) -> Database:
        if self._database and self._is_current():
            return self._database
        if self.exists() and not self._is_writable():
            return self._open_snapshot()
        self._home.make_data_folder()
        with _locked(self._home.data):
            with suppress(FileExistsError):
                self._home.store.touch(mode=0o600, exist_ok=False)
            database = SqliteDatabase(str(self._home.store), timeout=BUSY_SECONDS)
            migrate(database, self._restore_imports)
            database.pragma("journal_mode", "wal")
            self._database, self._identity, self._snapshot = database, self._home.store.stat().st_ino, None
        return database

    def _restore_imports(self, database: Database) -> None:
        for rules in chunked(SpareImports(self._home).read() or [], 500):
            ImportedRule.insert_many(rules).execute(database)

    def _open_snapshot(self) -> Database:
        """A read-only store is read from a copy in memory, where an older one can be migrated."""
        identity, name = self._stamp(), f"file:{os.urandom(8).hex()}?mode=memory&cache=shared"
        snapshot = sqlite3.connect(name, uri=True, check_same_thread=False)
        # Unless it is told that the file will not change, SQLite needs to make a log beside it.
        options = "mode=ro" if os.path.exists(self._files[1]) else "immutable=1"
        address = f"{self._home.store.as_uri()}?{options}"
        with closing(sqlite3.connect(address, uri=True, timeout=BUSY_SECONDS)) as source:
            source.executescript("BEGIN; SELECT 1 FROM sqlite_master")  # a backup would wait for ever
            source.backup(snapshot)
        database = SqliteDatabase(name, uri=True)
        migrate(database, self._restore_imports)
        database.pragma("query_only", 1, permanent=True)
        self._database, self._identity, self._snapshot = database, identity, snapshot
        return database

    def _is_current(self) -> bool:
        """False once the file is removed or replaced, when other processes no longer see what we write."""
        try:
            if self._snapshot:
                return self._stamp() == self._identity and not self._is_writable()
            return self._home.store.stat().st_ino == self._identity
        except FileNotFoundError:
            return False

    def _is_writable(self) -> bool:
        paths = [str(self._home.data), *self._files]
        return all(os.access(path, os.W_OK) or not os.path.exists(path) for path in paths)

    def _stamp(self) -> object:
        statuses = map(os.stat, filter(os.path.exists, self._files[:2]))
        return [(status.st_ino, status.st_mtime_ns) for status in statuses]


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Set up one process at a time: SQLite does not wait for its turn to switch to WAL."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
