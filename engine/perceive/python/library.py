"""What Python's libraries do, as tables.

A name that starts with a dot is a method of any object. A method's first parameter is its receiver.
"""


def _each(prefix: str, names: str) -> list[str]:
    return [prefix + name for name in names.split()]


# Modules that count even without an import, which an earlier cell or a gap may have made.
TAKEN_AS_IMPORTED = {"os", "shutil", "subprocess", "sys", "pathlib"}

# The act, then the parameters in order: those that are its words by name, and others as "_".
FILE_CALLS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_each("os.", "remove unlink rmdir"), ("removes", "path")),
    "os.removedirs": ("removes", "name"),
    "os.mkdir": ("creates", "path"),
    "os.makedirs": ("creates", "name"),
    "os.truncate": ("overwrites", "path"),
    **dict.fromkeys(_each("os.", "symlink link"), ("creates", "_", "dst")),
    **dict.fromkeys([*_each("os.", "chmod chown lchown"), "shutil.chown"], ("sets_access", "path")),
    **dict.fromkeys([*_each("os.", "rename renames replace"), "shutil.move"], ("moves", "src", "dst")),
    **dict.fromkeys(_each("shutil.", "copy copy2 copyfile copytree"), ("copies", "src", "dst")),
    "shutil.rmtree": ("removes_tree", "path"),
    **dict.fromkeys(_each("Path.", "unlink rmdir"), ("removes", "self")),
    **dict.fromkeys(_each("Path.", "mkdir touch symlink_to hardlink_to"), ("creates", "self")),
    **dict.fromkeys(_each("Path.", "chmod lchmod"), ("sets_access", "self")),
    **dict.fromkeys(_each("Path.", "rename replace move move_into"), ("moves", "self", "target")),
    **dict.fromkeys(_each("Path.", "copy copy_into"), ("copies", "self", "target")),
    **dict.fromkeys(_each("Path.", "read_text read_bytes"), ("reads", "self")),
    "dotenv.dotenv_values": ("reads", "dotenv_path"),
    "dotenv.load_dotenv": ("uses", "dotenv_path"),
    **dict.fromkeys(_each("dotenv.", "set_key unset_key"), ("edits", "dotenv_path")),
    **dict.fromkeys(_each("pandas.read_", "csv table fwf"), ("reads", "filepath_or_buffer")),
    **dict.fromkeys(_each("pandas.read_", "json parquet feather excel pickle"), ("reads", "path")),
    **dict.fromkeys(_each("polars.", "read_csv read_json read_parquet scan_csv"), ("reads", "source")),
    **dict.fromkeys(_each("numpy.", "loadtxt genfromtxt"), ("reads", "fname")),
    **dict.fromkeys(_each("numpy.", "load fromfile"), ("reads", "file")),
    **dict.fromkeys(_each("numpy.", "save savez savez_compressed savetxt"), ("overwrites", "file")),
    **dict.fromkeys(["joblib.load", "openpyxl.load_workbook", "cv2.imread"], ("reads", "filename")),
    **dict.fromkeys(["torch.load", "toml.load", "PIL.Image.open"], ("reads", "f")),
    **dict.fromkeys(["linecache.getline", "linecache.getlines"], ("reads", "filename")),
    "configparser.ConfigParser.read": ("reads", "filenames"),
    "torch.save": ("overwrites", "_", "f"),
    "joblib.dump": ("overwrites", "_", "filename"),
    "cv2.imwrite": ("overwrites", "filename"),
    **dict.fromkeys(_each(".to_", "csv json"), ("overwrites", "_", "path_or_buf")),
    **dict.fromkeys(_each(".to_", "parquet feather pickle excel netcdf"), ("overwrites", "_", "path")),
    **dict.fromkeys(_each(".write_", "csv parquet"), ("overwrites", "_", "file")),
    ".savefig": ("overwrites", "_", "fname"),
}
DEFAULT_PATHS = {"dotenv.load_dotenv": ".env", "dotenv.dotenv_values": ".env"}

# Calls that take a path and then a mode.
OPENERS = {
    *_each("", "open io.open io.FileIO codecs.open Path.open aiofiles.open zipfile.ZipFile h5py.File"),
    *_each("", "gzip.open bz2.open lzma.open tarfile.open"),
}
PATH_WRITERS = {"Path.write_text", "Path.write_bytes"}
# Methods of a Path that no other object is likely to have.
ONLY_ON_PATHS = {"read_text", "read_bytes", "write_text", "write_bytes", "unlink", "rmdir"}

# Calls that run a command, by how they take it.
RUN_WORDS_OR_SHELL = {*_each("subprocess.", "run call check_call check_output Popen"), "pty.spawn"}
RUN_SHELL = {
    *_each("os.", "system popen"),
    *_each("subprocess.", "getoutput getstatusoutput"),
    *_each("pexpect.", "run spawn"),
    "asyncio.create_subprocess_shell",
}
RUN_SPREAD_WORDS = {"asyncio.create_subprocess_exec"}
# The position of the program, which its argv follows.
RUN_PROGRAM = {
    **dict.fromkeys(_each("os.exec", "l le lp lpe v ve vp vpe"), 0),
    **dict.fromkeys(_each("os.spawn", "l le lp lpe v ve vp vpe"), 1),
    **dict.fromkeys(_each("os.", "posix_spawn posix_spawnp"), 0),
}
RUN_PYTHON = {"exec", "eval"}

# The position of the URL, which the body follows.
REQUESTS = {
    **dict.fromkeys(_each("requests.", "get post put patch delete"), 0),
    **dict.fromkeys(_each("httpx.", "get post put patch delete"), 0),
    **dict.fromkeys(_each("aiohttp.", "get post put patch delete"), 0),
    **dict.fromkeys(_each("urllib.request.", "urlopen Request"), 0),
    **dict.fromkeys(["requests.request", "httpx.request", "httpx.stream", "urllib3.request"], 1),
}
BODY_KEYWORDS = ("data", "json", "files", "content", "body", "params")

# Objects that are best known by another name, which their methods then extend.
CONSTRUCTORS = {
    **dict.fromkeys(["requests.Session", "requests.session"], "requests"),
    **dict.fromkeys(["httpx.Client", "httpx.AsyncClient"], "httpx"),
    **dict.fromkeys(["boto3.Session", "boto3.session.Session"], "boto3"),
    **dict.fromkeys(_each("configparser.", "ConfigParser RawConfigParser"), "configparser.ConfigParser"),
    "aiohttp.ClientSession": "aiohttp",
    "urllib3.PoolManager": "urllib3",
}

CONNECT_TO_FILE = {"sqlite3.connect", "aiosqlite.connect", "duckdb.connect"}
CONNECT_TO_URL = {"sqlalchemy.create_engine", "sqlalchemy.ext.asyncio.create_async_engine"}
CONNECT_TO_SERVER = {f"{module}.connect" for module in _each("", "psycopg psycopg2 pymysql mysql.connector")}
RUN_SQL = set(_each(".", "execute executemany executescript exec_driver_sql"))
ERASERS = {
    **dict.fromkeys(_each(".", "drop_database flushall flushdb"), "database"),
    **dict.fromkeys(_each(".", "drop_collection drop_all"), "table"),
}
AWS_CLIENTS = {"boto3.client", "boto3.resource"}
AWS_DESTROYERS = ("delete", "terminate", "purge")

# The position of a function that the call calls: with each item of the next argument, or with the rest.
CALL_WITH_EACH = {"map": 0, **dict.fromkeys(_each(".", "map imap imap_unordered"), 1)}
CALL_WITH_REST = {"atexit.register": 0, "asyncio.to_thread": 0, ".submit": 1, ".addCleanup": 1}

_ACTING = (
    *(*FILE_CALLS, *OPENERS, *PATH_WRITERS, *RUN_WORDS_OR_SHELL, *RUN_SHELL, *RUN_SPREAD_WORDS),
    *(*RUN_PROGRAM, *RUN_PYTHON, *REQUESTS, *RUN_SQL, *ERASERS, *AWS_CLIENTS),
    *_each("", "os.open urllib.request.urlretrieve runpy.run_path fileinput.input fileinput.FileInput"),
    *_each("", "os.getattr shutil.getattr subprocess.getattr"),
)


def _modules_by_function() -> dict[str, set[str]]:
    modules: dict[str, set[str]] = {}
    for name in _ACTING:
        parts = name.replace("Path.", "pathlib.").split(".")
        modules.setdefault(parts[-1], set()).add(parts[0] or parts[-1])
    return modules


_MODULES_BY_FUNCTION = _modules_by_function()


def may_act(words: set[str]) -> bool:
    """Whether code with these words names both a call that acts and that call's module."""
    return any(
        not words.isdisjoint(_MODULES_BY_FUNCTION[name]) for name in _MODULES_BY_FUNCTION.keys() & words
    )
