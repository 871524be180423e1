"""What the store raises, and what to do about it."""

from errno import errorcode

from agel.engine.errors import AgelError

# The model may read these, so none says how to be rid of the store. `agel doctor` does.
DAMAGED = "Nothing has been replaced; `agel doctor` says how to recover."
_NO_ROOM = "Free some disk space, or check the disk and its quota."
_NO_ACCESS = "Make its folder and files writable by the user that runs Hermes."
LOCKED = "Another program has locked it; end that program's transaction."
_REMEDIES = {
    "SQLITE_BUSY": LOCKED,
    "SQLITE_FULL": _NO_ROOM,
    "SQLITE_IOERR": _NO_ROOM,
    "SQLITE_READONLY": _NO_ACCESS,
    "SQLITE_CANTOPEN": _NO_ACCESS,
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_NOTADB": DAMAGED,
    "ENOSPC": _NO_ROOM,
    "EDQUOT": _NO_ROOM,
    "EACCES": _NO_ACCESS,
    "EROFS": _NO_ACCESS,
}


class StoreError(AgelError):
    """The store cannot be read or written."""

    def __init__(self, cause: str | None, remedy: str = "") -> None:
        super().__init__(f"{cause}. {remedy}" if remedy else cause)
        self.cause, self.remedy = cause, remedy


def explained(fault: BaseException, store: str) -> StoreError:
    fault = _first(fault)
    if isinstance(fault, StoreError):
        return StoreError(f"The store {store} cannot be used: {fault.cause}", fault.remedy)
    cause = str(fault).partition("\n")[0]  # PostgreSQL goes on to quote the row
    return StoreError(f"The store {store} cannot be used: {cause}", _REMEDIES.get(_code(fault), ""))


def _first(fault: BaseException) -> BaseException:
    """On a full disk SQLite rolls back by itself, so peewee's rollback fails, and hides the cause."""
    fault = getattr(fault, "orig", fault)
    is_sequel = getattr(fault, "sqlite_errorname", None) == "SQLITE_ERROR"
    return _first(fault.__context__) if is_sequel and fault.__context__ else fault


def _code(fault: BaseException) -> str:
    if isinstance(fault, OSError):
        return errorcode.get(fault.errno or 0, "")
    return "_".join(getattr(fault, "sqlite_errorname", "").split("_")[:2])
