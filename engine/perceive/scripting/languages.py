"""For each language, how it is written and which of its calls act."""

import re
from dataclasses import dataclass, field
from functools import cached_property


def table(**names_by_act: str) -> dict[str, str]:
    return {name: act for act, names in names_by_act.items() for name in names.split()}


@dataclass
class Language:
    # An act, or one of: `opens` (path and mode), `writes` and `adds` (path and text), `shell`, `spawns`.
    calls: dict[str, str]
    comment: str
    quotes: str = "\"'"
    command_quote: str = ""
    interpolation: str = r"(?!)"  # Matches a value in any string but a single-quoted one.
    special: str = r"(?!)"  # What opens a quote with delimiters of its own choosing.
    name: str = r"[$@]?[A-Za-z_]\w*+(?:(?:\.|::)[A-Za-z_]\w*+)*+"
    joiner: str = "+"
    has_regexes: bool = True
    homes: frozenset[str] = field(default_factory=frozenset)

    @cached_property
    def tokens(self) -> re.Pattern[str]:
        strings = "|".join(rf"{quote}(?:[^{quote}\\]|\\.)*+{quote}?" for quote in self.quotes)
        return re.compile(
            rf"(?s)(?P<skip>[ \t\r]+|\\\n|{self.comment})|(?P<gap>⟦[^⟦⟧]*+⟧)|(?P<special>{self.special})"
            rf"|(?P<string>{strings})|(?P<name>{self.name})|(?P<number>\d+)|>>|=>|[=!<>]=|\|\||&&|."
        )


_C_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_HEREDOC = r"""<<[<~-]?["']?[A-Z_]++["']?"""
JAVASCRIPT = Language(
    table(
        removes="fs.rm fs.rmdir fs.unlink Deno.remove",
        removes_tree="fs.remove fs.emptyDir rimraf rimraf.sync rimraf.rimraf",
        reads="fs.readFile fs.createReadStream fs.readJson Deno.readTextFile Deno.readFile Bun.file",
        writes="fs.writeFile fs.outputFile Deno.writeTextFile Deno.writeFile Bun.write",
        adds="fs.appendFile",
        overwrites="fs.truncate fs.createWriteStream",
        opens="fs.open",
        creates="fs.mkdir Deno.mkdir",
        sets_access="fs.chmod fs.chown Deno.chmod",
        moves="fs.rename fs.move Deno.rename",
        copies="fs.copyFile fs.cp fs.copy Deno.copyFile",
        shell="child_process.exec $ Bun.$",
        spawns="child_process.spawn child_process.execFile Bun.spawn Deno.Command",
    ),
    comment=_C_COMMENT + r"|\A#![^\n]*",
    quotes="\"'`",
    interpolation=r"\$\{([^{}]*+)\}",
    name=r"""(?:require\(["'][\w:/-]++["']\)|[A-Za-z_$][\w$]*+)(?:\??\.[A-Za-z_$][\w$]*+)*+""",
    homes=frozenset({"os.homedir", "homedir", "process.env.HOME", "Bun.env.HOME"}),
)
LANGUAGES = {
    "javascript": JAVASCRIPT,
    "mongo": JAVASCRIPT,
    "ruby": Language(
        table(
            removes="File.delete File.unlink Dir.rmdir Dir.delete FileUtils.rm FileUtils.rm_f "
            "FileUtils.rmdir",
            removes_tree="FileUtils.rm_r FileUtils.rm_rf FileUtils.rmtree FileUtils.remove_dir "
            "FileUtils.remove_entry FileUtils.remove_entry_secure",
            reads="File.read File.readlines File.binread File.foreach IO.read IO.readlines YAML.load_file",
            writes="File.write File.binwrite IO.write",
            opens="File.open File.new open",
            creates="Dir.mkdir FileUtils.mkdir FileUtils.mkdir_p FileUtils.touch",
            moves="File.rename FileUtils.mv FileUtils.move",
            copies="FileUtils.cp FileUtils.cp_r FileUtils.copy",
            shell="system exec spawn Kernel.system IO.popen Open3.capture2 Open3.capture3 Open3.popen3",
        ),
        comment=r"#[^\n]*|(?<![^\n])=begin.*?(?:\n=end|\Z)",
        quotes="\"'`",
        command_quote="`",
        interpolation=r"#\{([^{}]*+)\}",
        special=r"%[qQwxr](?=[^\w\s])|" + _HEREDOC,
        homes=frozenset({"Dir.home"}),
    ),
    "perl": Language(
        table(
            removes="unlink rmdir",
            removes_tree="rmtree remove_tree File.Path.rmtree File.Path.remove_tree",
            reads="read_file",
            opens="open",
            overwrites="truncate write_file",
            creates="mkdir make_path",
            moves="rename move",
            copies="copy",
            shell="system exec",
        ),
        comment=r"#[^\n]*|(?<![^\n])=[a-z].*?(?:\n=cut|\Z)",
        quotes="\"'`",
        command_quote="`",
        interpolation=r"(\$\w++(?:\{\w++\})?)|\$\{(\w++)\}",
        special=r"(?:q[qwxr]?|[msy]|tr)(?=[^\w\s=;)}])|" + _HEREDOC,
        name=r"(?:\$#?|[@%])?[A-Za-z_]\w*+(?:::\w++)*+|\$[\d#'\"`/]",
        joiner=".",
    ),
    "php": Language(
        table(
            removes="unlink rmdir",
            reads="file_get_contents readfile file parse_ini_file",
            writes="file_put_contents",
            opens="fopen",
            creates="mkdir touch",
            sets_access="chmod chown",
            moves="rename",
            copies="copy",
            shell="system exec shell_exec passthru popen proc_open",
        ),
        comment=_C_COMMENT + r"|#[^\n]*|\?>.*?(?:<\?|\Z)",
        quotes="\"'`",
        command_quote="`",
        interpolation=r"\{(\$[^{}]*+)\}|(\$\w++)",
        special=_HEREDOC,
        name=r"\$?[A-Za-z_]\w*+(?:(?:->|::)\w++)*+",
        joiner=".",
        has_regexes=False,
    ),
    "lua": Language(
        table(
            removes="os.remove",
            reads="io.lines",
            opens="io.open",
            moves="os.rename",
            shell="os.execute io.popen",
        ),
        comment=r"--\[\[.*?(?:\]\]|\Z)|--[^\n]*",
        special=r"\[(?=\[)",
        joiner=".",
        has_regexes=False,
    ),
    "awk": Language(table(shell="system"), comment=r"#[^\n]*", quotes='"', name=r"\$?\w++", joiner=""),
}
