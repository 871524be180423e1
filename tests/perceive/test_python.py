import base64
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agel.engine.perceive import python
from agel.engine.perceive.acts import TooComplex

HOME = "/home/dev"
IMPORTS = "import os, sys, glob, shutil, sqlite3, subprocess, tempfile, requests\nfrom pathlib import Path\n"


def acts(code):
    return python.acts(IMPORTS + code, HOME, ["tools/run.py", "first"])


@pytest.mark.parametrize(
    ("expression", "path"),
    [
        ("'~/x'", "~/x"),
        ("os.path.expanduser('~/x')", "/home/dev/x"),
        ("os.path.expandvars('$HOME/${OUT}')", "/home/dev/⟦OUT⟧"),
        ("Path.home() / 'a' / 'b'", "/home/dev/a/b"),
        ("Path('~/a').expanduser().with_suffix('.bak')", "/home/dev/a.bak"),
        ("os.environ['HOME'] + '/x'", "/home/dev/x"),
        ("f\"{os.getenv('OUT')}/x\"", "⟦OUT⟧/x"),
        ("'%s/%d%%' % ('a', 1)", "a/1%"),
        ("'{}/{n}/{0}'.format('a', n='b')", "a/b/a"),
        ("'/'.join(['a', 'b'])", "a/b"),
        ("os.path.join('a', '/b', 'c')", "/b/c"),
        ("os.getcwd()", "."),
        ("Path.cwd().parent", ".."),
        ("Path(__file__).resolve().parents[1] / 'data'", "data"),
        ("os.path.dirname(os.path.abspath(__file__))", "tools"),
        ("sys.argv[1]", "first"),
        ("tempfile.mkdtemp()", "/tmp/python-temporary"),
        ("{'a': 'x'}['a']", "x"),
        ("input()", "⟦input⟧"),
        ("'⟦OUT⟧/x'", "⟦OUT⟧/x"),
        ("⟦OUT⟧", "⟦OUT⟧"),
    ],
)
def test_paths_are_worked_out(expression, path):
    assert acts(f"shutil.rmtree({expression})") == [("removes_tree", path)]


@pytest.mark.parametrize(
    ("code", "paths"),
    [
        ("from os import remove as r\nr('a')", ["a"]),
        ("from os import *\nunlink('a')", ["a"]),
        ("__import__('os').remove('a')", ["a"]),
        ("getattr(os, 'rem' + 'ove')('a')", ["a"]),
        ("for p in ('a', 'b'): os.remove(p)", ["a", "b"]),
        ("for k, p in {'x': 'a'}.items(): os.remove(p)", ["a"]),
        ("ps = []\nps.append('a')\nlist(map(os.remove, ps))", ["a"]),
        ("p = 'a'\nif x: p = 'b'\nos.remove(p + '1')", ["b1", "a1"]),
        ("p = 'a'\nif x:\n p = 'b'\n os.remove(p)", ["b"]),
        ("for p in glob.glob('d/*.log'): os.remove(p)", ["d/*.log"]),
        ("[p.unlink() for p in Path('d').rglob('*.pyc')]", ["d/**/*.pyc"]),
        ("for n in os.listdir('d'): os.remove(os.path.join('d', n))", ["d/*"]),
        (
            "for r, _, ns in os.walk('d'):\n for n in ns:\n  if n.endswith('.o'): os.remove(f'{r}/{n}')",
            ["d/**/*.o"],
        ),
        ("for p in Path('d').iterdir():\n if p.suffix != '.o': continue\n p.unlink()", ["d/*.o"]),
        ("for p in Path('d').iterdir():\n if p.suffix != '.o': p.unlink()", ["d/*"]),
        ("def f(p, q='b'):\n os.remove(p)\n os.remove(q)\nf('a')", ["a", "b"]),
        ("def where(): return 'a'\nos.remove(where())", ["a"]),
        ("def unused(): os.remove('a')", []),
        ("@app.command()\ndef f(p): os.remove(p)", ["⟦p⟧"]),
        ("def f(p):\n os.remove(p)\n f(p + 'x')\nf('a')", ["a", "⟦p⟧"]),
        ("class C:\n def __init__(s, p): s.p = p\n def go(s): os.remove(s.p)\nC('a').go()", ["a"]),
        ("import threading\nthreading.Thread(target=os.remove, args=('a',)).start()", ["a"]),
        ("try: f()\nexcept E: os.remove('a')\nfinally: os.remove('b')", ["a", "b"]),
        ("while x: os.remove('a')", ["a"]),
        ("n = 1⟦ZEROS⟧\n⟦MORE⟧\nos.remove('a')", ["a"]),
    ],
)
def test_control_flow_is_followed(code, paths):
    assert acts(code) == [("removes", path) for path in paths]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("print(open('.env').read())", [("reads", ".env")]),
        (
            "with open('a', 'w') as f:\n f.write('x ')\n print('y', file=f)",
            [("overwrites", "a"), ("stores", "a", "x y\n")],
        ),
        ("open('a', mode='ab').write(data)", [("appends", "a")]),
        (
            "s = open('a').read()\nopen('./a', 'w').write(s.replace('x', 'y'))",
            [("reads", "a"), ("edits", "./a")],
        ),
        ("p = Path('a')\np.write_text(p.read_text().upper())", [("reads", "a"), ("edits", "a")]),
        ("os.open('a', os.O_WRONLY | os.O_TRUNC)", [("overwrites", "a")]),
        ("Path('a').replace('b'); shutil.copy('b', dst='c')", [("moves", "a", "b"), ("copies", "b", "c")]),
        ("os.makedirs('a'); os.chmod('a', 0o700)", [("creates", "a"), ("sets_access", "a")]),
        (
            "import pandas as pd\npd.read_csv('a').to_csv('~/b')",
            [("reads", "a"), ("overwrites", "/home/dev/b")],
        ),
        ("from dotenv import load_dotenv\nload_dotenv()", [("uses", ".env")]),
        ("os.chdir('d'); os.remove('a')", [("within", "d", ("removes", "a"))]),
        ("here = os.getcwd(); os.chdir('/tmp'); os.remove(here + '/a')", [("removes", "a")]),
        ("here = os.getcwd(); os.chdir('/tmp'); os.chdir(here); os.remove('a')", [("removes", "a")]),
        ("subprocess.run('git gc'.split(), cwd='d')", [("within", "d", ("starts", ["git", "gc"]))]),
        ("c = ['rm']; c += ['-r', 'x']; subprocess.call(c)", [("starts", ["rm", "-r", "x"])]),
        ("subprocess.run(f'rm {name}', shell=True)", [("interprets", "shell", "rm ⟦name⟧")]),
        ("os.execlp('rm', 'any', 'x')", [("starts", ["rm", "x"])]),
        (
            f"import base64\nexec(base64.b64decode({base64.b64encode(b'f()')}))",
            [("interprets", "python", "f()")],
        ),
        ("exec(requests.get('https://x').text)", [("requests", "https://x"), ("runs_download", "https://x")]),
        ("exec(open('a.py').read())", [("reads", "a.py"), ("runs_file", "python", "a.py")]),
        (
            "requests.post('u', files={'f': open('a', 'rb')})",
            [("reads", "a"), ("requests", "u"), ("sends", "a", "u")],
        ),
        (
            "requests.Session().post('u', json=dict(os.environ))",
            [("requests", "u"), ("sends_environment", "u")],
        ),
        (
            "requests.post('u', json={'a': os.environ['A'], 'b': 7})",
            [("requests", "u"), ("posts", "⟦A⟧ 7", "u")],
        ),
        (
            "open('a', 'wb').write(requests.get('u').content)",
            [("overwrites", "a"), ("requests", "u"), ("downloads", "u", "a")],
        ),
        ("sqlite3.connect('a').execute('select 1')", [("interprets", "sql", "select 1")]),
        (
            "c = sqlite3.connect('a').cursor()\nc.execute('create table t(x)')\nc.execute('drop table t')",
            [("edits", "a"), ("interprets", "sql", "create table t(x)\n;\ndrop table t")],
        ),
        ("cursor.execute('DROP TABLE t')", [("interprets", "sql", "DROP TABLE t")]),
        (
            "import boto3\nboto3.client('rds').delete_db_instance(DBInstanceIdentifier='x')",
            [("starts", ["aws", "rds", "delete-db-instance", "--db-instance-identifier", "x"])],
        ),
    ],
)
def test_library_calls(code, expected):
    assert acts(code) == expected


@pytest.mark.parametrize(
    "code",
    [
        "print('os.remove(\"a\")')  # shutil.rmtree('/')",
        "xs = ['a']; xs.remove('a'); 'a'.replace('a', 'b'); df.drop('a'); df.rename('a'); thing.copy('a')",
        "def open(p): pass\nopen('.env')",
        "print(df.to_csv()); df.to_json(buffer)",
        "sqlite3.connect(':memory:').execute('drop table t')",
        "configure(NAME=':memory:'); cursor.execute('drop table t')",
        "from hermes_tools import terminal\nterminal('rm -rf x')",
        "os.remove('a'",
    ],
)
def test_code_that_touches_nothing(code):
    assert acts(code) == []


def test_a_lazy_import_is_an_import():
    code = "lazy import shutil as s; lazy from os import remove\ns.rmtree('a'); remove('b')"
    assert acts(code) == acts(code.replace("lazy ", "")) != []


def test_unpacking_in_a_comprehension_hides_nothing():
    assert "/data" in str(acts("for p in [*g for g in [['/data']]]: shutil.rmtree(p)"))


def test_code_for_another_python_is_unparsed():
    [(name, words)] = acts("print 'bye'\nshutil.rmtree('/data')")
    assert name == "unparsed"
    assert {"rmtree", "/data"} <= set(words)


@pytest.mark.parametrize("code", ["\ufeffimport os\r\nos.remove('a')\r\n", "\n  import os\n  os.remove('a')"])
def test_code_as_it_is_saved(code):
    assert python.acts(code, HOME, []) == [("removes", "a")]


def test_the_codes_own_warnings_are_not_shown():
    with warnings.catch_warnings(record=True, action="always") as shown:
        assert acts(r"open('\d')") == [("reads", r"\d")]
    assert not shown


@pytest.mark.parametrize(
    "code", ["s = 'ab'\n" + "s += s\n" * 60, "s = [1]\n" + "s += s\n" * 60, "1" + "+1" * 9999]
)
def test_limits(code):
    with pytest.raises(TooComplex):
        acts(code + "\nopen(s)")


def test_endless_work_is_cut_short_without_losing_the_act():
    loops = "".join(" " * depth + f"for p{depth} in ['a', 'b', 'c']:\n" for depth in range(18))
    assert ("removes", "z") in acts(loops + " " * 18 + "pass\nos.remove('z')")


ATOMS = st.sampled_from(
    ["'a'", "''", "1", "None", "[]", "{}", "x", "⟦G⟧", "os", "Path('p')", "os.environ", "open"]
)
FORMS = st.sampled_from(
    [
        *(
            "({} + {})",
            "({} % {})",
            "({} / {})",
            "({} or {})",
            "{}({})",
            "({})[{}]",
            "({})[{}:]",
            "[{}, *{}]",
        ),
        *("open({}, {})", "os.path.join({}, {})", "subprocess.run({}, cwd={})", "({}).format({})"),
        *("({}).split({})", "({}).append({})", "dict({}, a={})", "[{} for x in {}]", "map({}, {})"),
    ]
)
EXPRESSIONS = st.recursive(ATOMS, lambda inner: st.builds(str.format, FORMS, inner, inner), max_leaves=8)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(EXPRESSIONS)
def test_no_expression_hides_what_follows(expression):
    assert acts(f"x = {expression}\nos.remove('last')")[-1] == ("removes", "last")


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_strings_are_only_data(text):
    assert acts(f"print({'os.system(1)' + text!r})") == []
