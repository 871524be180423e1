"""Which parser reads which kind of text. All but the shell's are loaded on first use."""

from agel.prolog.text import clean

from . import shell
from .acts import Act, TooComplex
from .paths import FOREIGN_HOME
from .shell import Surroundings

LONGEST_TEXT = 1_200_000


def acts(language: str, text: str, around: Surroundings, cwd: str, stdin: str, argv: list[str]) -> list[Act]:
    if len(text) > LONGEST_TEXT:
        raise TooComplex(f"it is longer than {LONGEST_TEXT:,} characters")
    if language == "shell":
        return shell.acts(text, around, cwd, stdin, argv)
    around.spend(len(text))
    return clean(_other_acts(language, text, FOREIGN_HOME if ":/" in cwd else around.home, argv))


def _other_acts(language: str, text: str, home: str, argv: list[str]) -> list[Act]:
    family, _, dialect = language.partition(":")
    if family == "python":
        from . import python

        return python.acts(text, home, argv)
    if family == "sql":
        from . import sql

        return sql.acts(text, dialect)
    if family == "patch":
        from . import patch

        return patch.acts(text, home)
    if family == "recipe":
        return _recipe_acts(dialect, text, argv)
    from . import scripting

    return scripting.acts(language, text, home)


def _recipe_acts(kind: str, text: str, argv: list[str]) -> list[Act]:
    from . import recipes

    match kind:
        case "make":
            overrides = dict(word.split("=", 1) for word in argv if "=" in word)
            return recipes.make(text, [word for word in argv if "=" not in word], overrides)
        case "package":
            return recipes.package_script(text, argv[0], argv[1:])
        case "just":
            return recipes.just(text, argv)
        case "crontab":
            return recipes.crontab(text)
        case "unit":
            return recipes.service_unit(text)
    raise ValueError(f"no parser for recipe:{kind}")
