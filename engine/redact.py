"""Finding secrets in text, so that they reach no store, log or message.

Redacted calls are shown to the person who approves them, so a reference or a substitution is never
blanked: `TOKEN=$(some command)` hides no secret, and blanking it would hide the command.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

REDACTED = "[redacted]"

Span = tuple[int, int]

# Names: the last word decides, after qualifiers such as the PROD of DB_PASSWORD_PROD.
_SECRET_ENDINGS = (
    *("password", "passwd", "passphrase", "secret", "token", "credentials", "sshpass"),
    *("apikey", "accesskey", "accountkey", "secretkey", "privatekey"),
)
_SHORT_FORMS = {"pass", "pwd", "pw", "pat", "auth", "key"}
_QUALIFIER = re.compile(r"\d+|b|v|base|hex|value|string|old|new|prod|production|staging|dev|test|live")
_SECRET_KIND = re.compile(
    r"api|access|account|secret|private|signing|encryption|master|license|auth|app|admin|client|service"
    r"|subscription|db|database|smtp|mail|ftp|user|root|proxy"
)
_ORDINARY_KIND = re.compile(
    r"no|ask|with|use|has|is|skip|show|require|enable|disable|public|pub|publishable|primary|foreign|sort"
    r"|cache|partition|object|first|second|next|page|max|num|eos|bos|pad|unk|mask|sep|cls|application"
)

# Each shape: lower-case cues, one of which any match holds, and a pattern whose group is the secret.
_EDGE = r"(?<![\w-])"
_SHAPES = (
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), _EDGE + r"(gh[pousr]_[A-Za-z0-9]{20,})"),
    (("_pat_",), _EDGE + r"((?:github|dckr)_pat_[\w-]{20,})"),
    (("agelkey_",), _EDGE + r"(agelkey_[\w-]{20,})"),
    (("glpat-", "pypi-", "gocspx-"), _EDGE + r"((?:glpat-|pypi-Ag|GOCSPX-)[\w-]{18,})"),
    (("sk-",), _EDGE + r"(sk-(?=[a-z_-]*+[A-Z0-9])[\w-]{20,})"),
    (("k_live_", "k_test_", "whsec_"), _EDGE + r"((?:[sr]k_live|[sr]k_test|whsec)_[A-Za-z0-9]{16,})"),
    (("hf_", "npm_", "gsk_", "xai-"), _EDGE + r"((?:hf_|npm_|gsk_|xai-)[A-Za-z0-9]{30,})"),
    (("_v1_", "shpat_"), _EDGE + r"((?:do[por]_v1|shpat)_[a-f0-9]{32,})"),
    (("xox", "xapp-"), _EDGE + r"((?:xox[abeprs]|xapp)-[\w-]{10,})"),
    (("akia", "asia"), _EDGE + r"(A[KS]IA[A-Z0-9]{16})\b"),
    (("aiza", "ya29.", "hvs."), _EDGE + r"((?:AIza|ya29\.|hvs\.)[\w-]{24,})"),
    (("sg.",), _EDGE + r"(SG\.[\w-]{16,}+\.[\w-]{16,})"),
    ((":aa",), r"(?<!\d)(\d{8,10}:AA[\w-]{30,})"),
    (("age-secret",), r"(AGE-SECRET-KEY-1[A-Z0-9]{20,})"),
    (("eyj",), _EDGE + r"(eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*)"),
    (("hooks",), r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})"),
    (("://",), r"""://[^\s/:@'"\[]*+:([^\s/'"]{1,256})@"""),
    (("://",), r"[?&](?:key|sig|X-Amz-Signature)=([\w%+/=-]{20,})"),
    (("bearer",), r"\bBearer +((?=[A-Za-z_.-]*+\d)[\w.~+/=-]{16,})"),
    (
        ("authorization",),
        r"""(?i)authorization\\?["']?[ \t]*+[:=][ \t]*+\\?["']?+"""
        r"""(?:(?:bearer|basic|token|bot|apikey|key)\b[ \t]*+)?+([\w.~+/=:-]{3,}+)(?![("'][\w$])""",
    ),
    (("cookie:",), r"""(?i)cookie: *+([\w.-]++=[^\s'"]*+(?: [\w.-]++=[^\s'"]*+)*+)"""),
    (
        ("private key",),
        r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn])*+"
        r"((?:[\w+/=\s:,.\\]|-(?!----))++(?=-----END)|(?:(?:\s|\\[rn])*+[A-Za-z0-9+/=]{16,}+)++)",
    ),
    (
        ("password", "identified"),
        r"(?i)(?:(?<![\w'\"-])password[ (]\s*+|\bidentified\s++(?:with\s++\w++\s++)?by\s++)"
        r"\\?'((?:[^'\\\n]|''|\\[^'])++)\\?'(?=\s*+(?:[;)\",]|$|valid|login|create|super|with|no|in\b))",
    ),
    (  # in prose
        ("password", "passphrase", "secret", "token", "key"),
        r"(?i)\b(?:password|passphrase|secret|token|api key) (?:(?:is|was|to) )?[\"'`]?"
        r"((?=[A-Za-z!@#%^*_+-]{0,99}+\d)(?=[\d!@#%^*_+-]{0,99}+[a-z])[\w!@#%^*+-]{8,100}+)(?![./=(]\w)",
    ),
    (("identified",), r"""(?i)\bidentified\s++by\s++(?!password\b|random\b)\\?["']?([^\s'"\\;]++)"""),
)

# Programs that take a secret on their standard input.
_FED_CUES = ("sudo", "-stdin", "passwd", "with-token", "secret set")
_FED = (
    r"(?:\bsudo(?: +-\w+)*? +(?:-[a-zA-Z]*S|--stdin)|--password-stdin|--with-token|\b(?:ch)?passwd(?![\w/.])"
    r"(?<!/passwd)|\bsecret set)"
)

# Each option: cues, the program, and what leads up to the secret among the program's words.
_OPTIONS = (
    (
        ("curl", "etcdctl"),
        r"\b(?:curl|etcdctl)\b",
        r"""\s(?:-[a-zA-Z]{0,6}[uU]|--user|--proxy-user)[= ]*+(?P<user>)""",
    ),
    (("mysql", "mariadb"), _EDGE + r"(?:mysql|mariadb)[\w-]*+(?=\s)", r"\s-p(?=\S)"),
    (("sshpass",), r"\bsshpass\b", r"(?<=sshpass)(?: +-v)? +-p *"),
    (("-cli",), r"\b(?:redis|valkey)-cli\b", r"\s-a +"),
    (("login",), r"\b(?:docker|podman|buildah|skopeo|nerdctl|registry|az|oc|cf) +login\b", r"\s-p[= ]*"),
    (("mongo",), _EDGE + r"mongo(?:sh|dump|restore|export|import)? ", r"\s-p +"),
    (("sqlcmd",), r"\bsqlcmd\b", r"\s-P *"),
    (("openssl",), r"\bopenssl\b", r"\spass:|\s-k +"),
    (
        ("configure", "config set"),
        r"\b(?:configure|config) set\b",
        r"(?i)(?:secret_access_key|token|password|secret|api[_-]?key|(?-i:_KEY)) +",
    ),
    (("secret set",), r"\bsecret set\b", r"\s(?:-b|--body)[= ]*"),
    (("--from-literal",), r"\bcreate secret\b", r"""\s--from-literal[= ]+["']?[\w.-]+="""),
    (("vault", "bao "), r"\b(?:vault|bao) +(?:kv +(?:put|patch)|write)\b", r"""\s["']?\w[\w.-]*=(?![@-])"""),
    (("zip",), _EDGE + r"(?:un)?zip(?= )", r"\s-[a-z]*P *"),
    (
        _FED_CUES,
        r"""\b(?:echo|printf)(?=(?:"[^"\n]*+"|'[^'\n]*+'|[^\n;|&]){1,500}+\|(?!\|)[^\n;|&]{0,200}?"""
        + _FED
        + ")",
        r"""(?:(?<=echo)|(?<=printf)) +(?:-[neE]+ +)*(?:["']?%s(?:\\n)?["']? +)?""",
    ),
    (_FED_CUES, _FED, r"<<< *"),
)
_REST_OF_COMMAND = r"""(?:\\\n|"[^"\n]*+"|'[^'\n]*+'|[^\n;|&])*+"""

_NAME_CUES = ("pass", "secret", "token", "key", "pw", "auth", "credentials", "_pat")
_NAMED = (
    r"(?<![\w-])(?:(?P<option>--[\w-]++) ++(?!-)"
    r"""|(?P<name>[\w-]++)(?:(?P<tight>=)(?![=>\s])"""
    r"""|(?:\\?["']\]?)?[ \t]*+(?:=>|:=|=(?!=)|:(?!:|//))[ \t]*+))"""
)
_VALUE = (
    r"""\\"([^"\\\n]*+)\\"|"((?:[^"\\\n]|\\.)*+)"|'([^'\n]*+)'"""
    r"""|(?P<bare>(?:\\[^\s"'nr]|[^\s"'`;&|<>(){}\[\]\\,]|,(?=[^\s"']))++)"""
)
_NOT_A_VALUE = (
    r"\A(?:\\?\$(?:[A-Za-z_{]|\d?\Z)|%\w+%\Z|%s\Z|\{[{\w][^\"':]*\}\Z|<[\w -]+>\Z|[*.]+\Z)|\$\(|`|⟦"
    r"|\A\s*(?:\[redacted\]\s*)?\Z"
)
_ORDINARY_VALUE = r"(?i:true|false|none|null|nil|yes|no|on|off|[01]|str)\.*\Z|~/|\.\.?/|/(?:Users|[a-z]+)/"

_ALL_CUES = tuple({*_NAME_CUES, *(cue for row in (*_SHAPES, *_OPTIONS) for cue in row[0])})

# Compiling every pattern at import would cost more than most processes ever spend on matching.
_compiled = cache(re.compile)


def secrets_in(text: str) -> set[str]:
    """The secret values that the text holds."""
    return {text[start:end].strip() for start, end in _spans(text)}


def redact(text: str) -> str:
    """The text with `[redacted]` in place of each secret value."""
    kept: list[str] = []
    position = 0
    for start, end in sorted(_spans(text)):
        if start > position or not kept:
            kept += [text[position:start], REDACTED]
        position = max(position, end)
    return "".join(kept) + text[position:]


@lru_cache(maxsize=1024)
def is_secret_name(name: str) -> bool:
    """Whether a variable, field or option of this name holds a secret, not just the way to one."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)]
    while words and _QUALIFIER.fullmatch(words[-1]):
        words.pop()
    if not words:
        return False
    *kinds, last = words
    if kinds and _ORDINARY_KIND.fullmatch(kinds[-1]):
        return False
    if last.endswith(_SECRET_ENDINGS):
        return True
    if last not in _SHORT_FORMS:
        return False
    if not kinds:
        return name in ("PASS", "--pass", "Pwd", "_auth")
    # STRIPE_KEY is a secret, but in lower case a name like `group_key` seldom is.
    return name.isupper() or bool(_SECRET_KIND.fullmatch(kinds[-1]))


def is_ordinary_value(text: str) -> bool:
    """Whether this is a switch or a path, whatever it is called."""
    return bool(_compiled(_ORDINARY_VALUE).match(text))


def _spans(text: str) -> list[Span]:
    lower = text.lower()
    cues = {cue for cue in _ALL_CUES if cue in lower}
    if not cues:
        return []
    spans = [] if cues.isdisjoint(_NAME_CUES) else list(_named_values(text))
    for wanted, shape in _SHAPES:
        if not cues.isdisjoint(wanted):
            spans += (match.span(1) for match in _compiled(shape).finditer(text))
    for wanted, program, lead in _OPTIONS:
        if not cues.isdisjoint(wanted):
            spans += _option_values(text, program, lead)
    return [(start, end) for start, end in spans if not _compiled(_NOT_A_VALUE).search(text[start:end])]


def _named_values(text: str) -> Iterator[Span]:
    position = 0
    while lead := _compiled(_NAMED).search(text, position):
        position = lead.end()
        name = lead["option"] or lead["name"]
        if is_secret_name(name) and (value := _compiled(_VALUE).match(text, position)):
            position = value.end()
            start, end = _inside(value)
            if not is_ordinary_value(text[start:end]) and not _is_code_or_prose(lead, value):
                yield start, end


def _is_code_or_prose(lead: re.Match[str], value: re.Match[str]) -> bool:
    """As in `token=next(tokens)`, `password=args.password` and `bad token: expected a name`."""
    word, after = value["bare"], value.string[value.end() : value.end() + 1]
    if word is None:
        return False
    if after in ("(", "[", "{") or ("." in word and is_secret_name(word) and word.islower()):
        return True
    if lead["option"] or lead["tight"]:
        return after in (",", ")") and word == lead["name"]
    if lead["name"] == "PASS":  # A test's report.
        return True
    is_plain_word = word.replace("_", "").replace(".", "").isalpha() and len(word) < 20
    return is_plain_word and (after not in "\r\n\"'" or lead["name"].lower() == "token")


def _option_values(text: str, program: str, lead: str) -> Iterator[Span]:
    for command in _compiled(program + _REST_OF_COMMAND).finditer(text):
        position = command.start()
        while option := _compiled(lead).search(text, position, command.end()):
            position = option.end()
            if value := _compiled(_VALUE).match(text, position):
                position = value.end()
                start, end = _inside(value)
                if option.lastgroup == "user":
                    start = text.find(":", start, end) + 1 or end
                yield start, end


def _inside(value: re.Match[str]) -> Span:
    """A value's span, without its quotes."""
    return value.span(value.lastindex or 0)
