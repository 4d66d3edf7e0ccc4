"""Secrets that a sentence gives, in English or Chinese."""

from .label import (
    END_OF_CLAUSE,
    PASSWORD,
    PASSWORD_HINTS,
    SECRET,
    TOKEN,
    TOKEN_HINTS,
    VALUE,
    Label,
)
from .values import (
    is_chosen,
    is_odd,
    is_password,
    is_random_and_no_id,
    is_token,
)

_WORD = r"(?:[^\s:]|:(?=\S)){1,60}+"
_ASIDE = r", [^,.\n]{1,50},| \([^()\n]{1,50}\)"
_WHOSE = rf"(?:{_ASIDE}| (?:for|of|on|to|in|at|that|I|we|you)(?: {_WORD}){{1,6}}?)?"
_IS = (
    rf"{_WHOSE}(?: (?:(?:has been|was|is|got) )?(?:changed|rotated|updated|reset|set) to:?"
    r"|(?: (?:is|was|are|will be|should be|becomes|remains)|'s)"
    r"(?: (?:now|still|just|currently|actually|always))?:?|:| ->| →)\s{1,9}"
)
_BECOMES = rf"(?:{_IS}|{_WHOSE} (?:from \S{{1,60}} )?to )"

_ZH = r"[^\0-\x7f，。；！？、：“‘「]"
_IS_ZH = rf"(?:{_ZH}{{0,8}}?[是为為成用叫係]{_ZH}{{0,4}})?[ \t]{{0,3}}(?:[:：=＝]\s{{0,3}})?"
_PASSWORD_ZH = ("密码", "密碼", "口令")
_TOKEN_ZH = ("密钥", "密鑰", "秘钥", "私钥", "金鑰", "令牌", "凭证", "授权码")

IN_PROSE = (
    Label(PASSWORD_HINTS, rf"{PASSWORD}{_BECOMES}{VALUE}", is_odd, "the password for it is {} now"),
    Label(["pass"], rf"{PASSWORD}{_IS}{VALUE}{END_OF_CLAUSE}", is_password, "My password is {}."),
    Label(
        ["set ", "change"],
        rf"(?:set|changed?) (?:\w{{1,20}} ){{0,3}}password to {VALUE}{END_OF_CLAUSE}",
        is_password,
        "Set the password to {}.",
    ),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}(?: -| from)? (?![(\[#]|\w{{1,40}}=){VALUE}",
        is_odd,
        "log in with password {} please",
    ),
    Label(["pass"], rf"(?<=the )pass is {VALUE}", is_odd, "as root, the pass is {}"),
    Label(
        ["pass"],
        rf"{PASSWORD}\b[^.\n]{{0,20}}? (?:type|enter|use|try|it's) {VALUE}",
        is_odd,
        "when it wants a password, enter {}",
    ),
    Label(
        ["pass"],
        rf"{PASSWORD}\b",
        is_odd,
        "use {} as the password",
        before=r"(?<!\S)[\"'`]?(?P<bare>[!#-&(-_a-~]{4,60})[\"'`]?"
        r" (?:is|as|for) (?:the|my|our|its|your) (?:\w+ ){0,2}",
    ),
    Label(
        ["login", "cred", "pass"],
        rf"(?:login|creds|credentials|password){_IS}[\w.@-]{{1,60}}(?: ?/ ?|:){VALUE}",
        is_odd,
        "the login is admin / {}",
    ),
    Label(
        ["pass", *_PASSWORD_ZH],
        rf"(?:password|passphrase|密.|口令)(?:[a-z' ,:]|[^\0-\x7f。！？]){{1,50}}?"
        rf"(?<![!-~])(?=[!-~]{{0,40}}\d){VALUE}",
        is_chosen,
        "the password could well be {}",
    ),
    Label(["pass"], rf"{PASSWORD} \((?P<exact>[^\s()]{{6,60}})\)", is_odd, "old password ({})"),
    Label(
        ["pin"],
        rf"(?<![a-z])(?:(?-i:PIN)|pin code)(?: code|码)?"
        rf"(?:{_BECOMES}|{_IS_ZH})(?P<exact>\d{{4,12}})\b",
        str.isdigit,
        "the PIN of the card is {}",
    ),
    Label(TOKEN_HINTS, rf"{SECRET}{_BECOMES}{VALUE}", is_token, "the API key for it is {}"),
    Label(
        TOKEN_HINTS,
        rf"{TOKEN}s?\b[^\[\n]{{0,50}}?\s{{0,3}}(?<![\w+/=.-])(?P<exact>[\w+/=-]{{20,200}}+)",
        is_random_and_no_id,
        "here is the token you asked for {}",
    ),
    Label(_PASSWORD_ZH, rf"..{_IS_ZH}{VALUE}", is_odd, "数据库密码是{}，别外传"),
    Label(
        _PASSWORD_ZH,
        rf"..(?:[都就还還]?是|[改设設换換置]+[成为為]|[为為:：=])[:： ]{{0,3}}{VALUE}"
        r"(?= ?(?:$|[\n，。；！,了]))",
        is_password,
        "密码改成 {}。",
    ),
    Label(
        _PASSWORD_ZH,
        rf"..{_IS_ZH}[\w.@-]{{1,60}} ?[/和] ?{VALUE}",
        is_odd,
        "账号密码：admin / {}",
    ),
    Label(
        _PASSWORD_ZH,
        "..",
        is_odd,
        "用 {} 作为数据库密码",
        before=rf"(?<![!-~])(?P<bare>[!#-&(-_a-~]{{4,60}})[\"'`”」]?"
        rf" ?(?:作为|作為|当作?|做|是){_ZH}{{0,8}}",
    ),
    Label(_TOKEN_ZH, rf"..码?{_IS_ZH}{VALUE}", is_token, "接口密钥：{}"),
    Label(
        (*TOKEN_HINTS, *PASSWORD_HINTS),
        rf"(?:{TOKEN}|{PASSWORD}) ?{_ZH}{{0,4}}?[是为為成][:： ]{{0,3}}{VALUE}",
        is_token,
        "我的 token 是 {}",
    ),
)
