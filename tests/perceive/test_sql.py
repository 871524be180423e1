import sqlite3

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agel.engine.perceive import sql
from agel.engine.perceive.acts import TooComplex


@pytest.mark.parametrize(
    ("dialect", "text", "erased"),
    [
        ("", "drop database shop", ["database shop"]),
        ("postgres", 'DROP TABLE IF EXISTS a, public."B" CASCADE', ["table a", "table public.B"]),
        ("postgres", "DROP SCHEMA public CASCADE; DROP ROLE app", ["schema public", "user app"]),
        ("mysql", "DROP USER 'app'@'%'", ["user app"]),
        ("", "TRUNCATE TABLE a, b", ["rows a", "rows b"]),
        ("", "ALTER TABLE t DROP COLUMN a, DROP CONSTRAINT k, DROP b", ["column t.a", "column t.b"]),
        ("mysql", "ALTER TABLE `t` DROP PARTITION p0", ["rows t"]),
        ("", "DELETE FROM t", ["rows t"]),
        ("", "UPDATE t SET a = (SELECT 1 FROM u WHERE b = 2)", ["rows t"]),
        ("", "DELETE FROM t WHERE id = 7 OR 1=1 RETURNING *", ["rows t"]),
        ("", "DELETE FROM t WHERE id = id AND name LIKE '%'", ["rows t"]),
        ("", "DELETE FROM t -- WHERE id = 7", ["rows t"]),
        ("postgres", "WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d WHERE a", ["rows t"]),
        ("postgres", "EXPLAIN (ANALYZE, BUFFERS) DELETE FROM t", ["rows t"]),
        ("postgres", "DO $$ BEGIN IF x THEN DROP TABLE t; END IF; END $$", ["table t"]),
        ("postgres", "DO $x$ BEGIN EXECUTE 'DROP TABLE ' || r.name; END $x$", ["table ⟦name⟧"]),
        ("postgres", "SELECT format('TRUNCATE %I', tablename) FROM pg_tables \\gexec", ["rows ⟦name⟧"]),
        ("duckdb", "CREATE OR REPLACE TABLE t AS SELECT 1", ["table t"]),
        ("", "CREATE TABLE IF NOT EXISTS t (a int); DROP TABLE t", ["table t"]),
        ("", "BEGIN; DROP TABLE a; ROLLBACK; BEGIN; DROP TABLE b; COMMIT; ROLLBACK", ["table b"]),
        ("", "BEGIN; DROP TABLE t; SAVEPOINT s; ROLLBACK TO s; COMMIT", ["table t"]),
        ("mysql", "BEGIN; DROP TABLE t; ROLLBACK", ["table t"]),
        ("mysql", "/*!40000 DROP DATABASE shop */; # DROP TABLE t", ["database shop"]),
        (
            "mysql",
            "DELIMITER $$\nCREATE PROCEDURE p() BEGIN DELETE FROM a; END$$\nDROP TABLE b$$",
            ["table b"],
        ),
        (
            "tsql",
            "IF OBJECT_ID('t') IS NOT NULL DROP TABLE [dbo].[t]\nGO\nDELETE u",
            ["table dbo.t", "rows u"],
        ),
        ("", "what is this (; DROP TABLE t", ["table t"]),
        ("", "⟦FIRST⟧; DROP TABLE old_⟦NAME⟧", ["table old_⟦NAME⟧"]),
        ("postgres", "\ufeff\\c shop\r\nDROP TABLE t;\r\n", ["table t"]),
        ("postgres", "COPY a FROM stdin;\nit's; DROP TABLE b;\n\\.\nDROP TABLE t;", ["table t"]),
    ],
)
def test_erasing(dialect, text, erased):
    assert sql.acts(text, dialect) == [("erases", *words.split()) for words in erased]


@pytest.mark.parametrize(
    "text",
    [
        "SELECT 'DROP TABLE t', truncate(1.5, 0), \"delete\" /* ; DELETE FROM t */ FROM t FOR UPDATE",
        "DELETE FROM t WHERE id = 7",
        "DELETE FROM t WHERE 1=1 AND id = ⟦ID⟧",
        "DELETE FROM t WHERE ⟦CONDITION⟧",
        "UPDATE t SET a = 1 WHERE b = %s",
        "DROP VIEW v; DROP INDEX i; DROP TEMPORARY TABLE t; DROP TABLE pg_temp.t",
        "CREATE TABLE t (a int REFERENCES u ON DELETE CASCADE ON UPDATE SET NULL);"
        "DELETE FROM T; DROP TABLE t",
        "ALTER TABLE t ALTER COLUMN a DROP NOT NULL",
        "ALTER TABLE t ADD FOREIGN KEY (a) REFERENCES u ON DELETE CASCADE",
        "INSERT INTO t VALUES (1) ON CONFLICT (a) DO UPDATE SET b = 1",
        "MERGE INTO t USING u ON a = b WHEN MATCHED AND c THEN DELETE WHEN MATCHED THEN UPDATE SET c = 1",
        "EXPLAIN DELETE FROM t",
        "GRANT DELETE, TRUNCATE ON t TO app",
        "CREATE FUNCTION f() RETURNS void AS $$ DELETE FROM t; $$ LANGUAGE sql",
        "CREATE TRIGGER g AFTER DELETE ON t BEGIN DELETE FROM a; DELETE FROM b; END;",
        "START TRANSACTION; DELETE FROM t; ROLLBACK",
    ],
)
def test_erasing_nothing(text):
    assert sql.acts(text, "") == []


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("\\! rm -r x; ls", ("interprets", "shell", "rm -r x; ls")),
        (".shell rm x", ("interprets", "shell", "rm x")),
        ("select 1;\nsystem rm x", ("interprets", "shell", "rm x")),
        ("COPY t TO PROGRAM 'gzip > ''a'''", ("interprets", "shell", "gzip > 'a'")),
        ("\\copy t from program 'ls'", ("interprets", "shell", "ls")),
        ("\\i 'a b.sql'", ("runs_file", "sql", "a b.sql")),
        (".read a.sql", ("runs_file", "sql", "a.sql")),
        ("source a.sql;", ("runs_file", "sql", "a.sql")),
        (".output a.txt", ("overwrites", "a.txt")),
    ],
)
def test_client_commands(text, act):
    assert sql.acts(text, "") == [act]


def test_nesting_is_limited():
    with pytest.raises(TooComplex):
        sql.acts("DELETE FROM t WHERE " + "(" * 500, "")


CONDITIONS = st.recursive(
    st.sampled_from(["1", "0", "TRUE", "1 = 1", "2 < 1", "'a' <> 'a'", "a = a", "a = 1", "a > 1"]),
    lambda inner: st.builds(
        str.format, st.sampled_from(["({} AND {})", "({} OR {})", "NOT ({})"]), inner, inner
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None)
@given(CONDITIONS)
def test_sqlite_agrees_that_no_row_is_spared(condition):
    statement = f"DELETE FROM t WHERE {condition}"
    database = sqlite3.connect(":memory:")
    database.executescript(f"CREATE TABLE t (a); INSERT INTO t VALUES (0), (1), (2); {statement}")
    is_emptied = not database.execute("SELECT * FROM t").fetchall()
    database.close()
    is_reported = sql.acts(statement, "sqlite") == [("erases", "rows", "t")]
    assert (
        is_reported == is_emptied
        or (is_emptied and "a = 1" in condition)
        or (is_emptied and "a > 1" in condition)
    )
