import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agel.engine.perceive import scripting
from agel.engine.perceive.acts import TooComplex

HOME = "/home/dev"


def shell(text):
    return ("interprets", "shell", text)


CASES = {
    "javascript": [
        ("require('fs').rmSync('/data', {recursive: true})", [("removes_tree", "/data")]),
        ("const f = require('node:fs/promises'); await f.unlink('a')", [("removes", "a")]),
        (
            "import {rm} from 'fs/promises'\nrm(\n  path.join(os.homedir(), 'a'),\n)",
            [("removes", "/home/dev/a")],
        ),
        ("const d = `${process.env.HOME}/a`; fs.unlinkSync(d + '/' + n)", [("removes", "/home/dev/a/⟦n⟧")]),
        ("fs.writeFileSync('a', 'x')", [("overwrites", "a"), ("stores", "a", "x")]),
        ("let s = fs.readFileSync('a'); fs.writeFileSync('a', s)", [("reads", "a"), ("edits", "a")]),
        ("require('child_process').execSync('rm x')", [shell("rm x")]),
        ("cp.spawn('rm', ['-r', 'x'], {stdio: 'inherit'})", [("starts", ["rm", "-r", "x"])]),
        ("await $`rm ${x}`", [shell("rm ⟦x⟧")]),
        ("⟦A⟧; s.replace(/'/g, ''); Deno.remove(⟦B⟧)", [("removes", "⟦B⟧")]),
        ("require('child_process'); /a/.exec('b'); re.exec('c'); list.remove('d') // fs.rmSync('e')", []),
    ],
    "ruby": [
        ("FileUtils.rm_rf File.expand_path('~/a'), verbose: true", [("removes_tree", "/home/dev/a")]),
        ('puts File.read("#{Dir.home}/a")', [("reads", "/home/dev/a")]),
        ("File.open('a', 'a') { |f| f.puts `date` }", [("appends", "a"), shell("date")]),
        ("system 'rm', 'x'; %x(echo (a))", [("starts", ["rm", "x"]), shell("echo (a)")]),
        ("puts <<~TEXT\n  system 'rm x'\nTEXT\n# File.delete('a')", []),
    ],
    "perl": [
        ("unlink 'a', \"$ENV{HOME}/b\" or die", [("removes", "a"), ("removes", "/home/dev/b")]),
        ("unlink glob '*.o'", [("removes", "*.o")]),
        ("open(my $f, '>', 'a'); open F, '<b'", [("overwrites", "a"), ("reads", "b")]),
        ("open(F, 'ls |'); system('rm ' . $x); qx{date}", [shell("ls"), shell("rm ⟦x⟧"), shell("date")]),
        ("s/unlink 'a'/system `b`/g; s{`}{'}; print if /exec x/; $h{system} = $o->copy(1, 2)", []),
    ],
    "php": [
        ("<?php unlink(getenv('HOME') . '/a'); $pdo->exec('b');", [("removes", "/home/dev/a")]),
        ("file_put_contents('a', $x, FILE_APPEND); shell_exec('ls');", [("appends", "a"), shell("ls")]),
    ],
    "lua": [
        ("os.remove(os.getenv('HOME') .. '/a') -- os.remove('b')", [("removes", "/home/dev/a")]),
        ("os.execute [[rm x]]", [shell("rm x")]),
    ],
    "awk": [
        ('{ system("rm " $1) }', [shell("rm ⟦1⟧")]),
        ('{ print $1 > "a"; printf("%s", $2) >> $3 ".txt" }', [("overwrites", "a"), ("appends", "⟦3⟧.txt")]),
        ('{ print "rm " $1 | "sh"; print | "sort" }', [shell("rm ⟦1⟧"), shell("sort")]),
        ('BEGIN { "date" | getline d; while ((getline l < "a") > 0) n++ }', [shell("date"), ("reads", "a")]),
        ('/system("x")/ { print "a > b", ($1 > 2) } $2 > 3 || $4 { print }', []),
    ],
    "mongo": [
        ("db.dropDatabase()", [("erases", "database", "db")]),
        ("db.getCollection('a').drop()", [("erases", "table", "a")]),
        ("db.a.deleteMany({ }); db.b.deleteMany({x: 1}); print('db.c.drop()')", [("erases", "rows", "a")]),
    ],
}


@pytest.mark.parametrize(
    ("language", "code", "expected"), [(name, *case) for name in CASES for case in CASES[name]]
)
def test_calls(language, code, expected):
    assert scripting.acts(language, code, HOME) == expected


def test_endlessly_nested_calls_are_too_complex():
    with pytest.raises(TooComplex):
        scripting.acts("ruby", "open " * 1000, HOME)


@settings(derandomize=True, deadline=None)
@given(st.sampled_from(list(CASES)), st.text("ab'\"\\/;()\n "))
def test_strings_are_only_data(language, text):
    literal = json.dumps(text + "; system('a'); fs.rmSync('a'); os.remove('a'); db.a.drop()")
    assert scripting.acts(language, f"print({literal})", HOME) == []


@settings(derandomize=True, deadline=None)
@given(st.data())
def test_code_cut_off_anywhere_gives_acts_of_text(data):
    language = data.draw(st.sampled_from(list(CASES)))
    code, _ = data.draw(st.sampled_from(CASES[language]))
    for act in scripting.acts(language, code[: data.draw(st.integers(0, len(code)))], HOME):
        assert all(isinstance(part, str | list) for part in act)
