"""Secrets that a sentence gives, in English or Chinese."""

from .label import (
    ASSIGN,
    END_OF_CLAUSE,
    PASSWORD,
    PASSWORD_HINTS,
    QUOTED,
    SECRET,
    TOKEN,
    TOKEN_HINTS,
    VALUE,
    Label,
)
from .values import (
    is_odd,
    is_password,
    is_phrase,
    is_stated,
    is_token,
    is_unusual,
)

_WORD = r"(?:[^\s:]|:(?=\S)){1,60}+"
_ASIDE = r", [^,.\n]{1,50},| \([^()\n]{1,50}\)"
_WHOSE = rf"(?:{_ASIDE}| (?:for|of|on|to|in|at|that|I|we|you)(?: {_WORD}){{1,6}}?)?"
_IS = (
    rf"{_WHOSE}(?: (?:(?:has been|was|is|got) )?(?:changed|rotated|updated|reset|set) to:?"
    r"|(?: (?:is|was|are|will be|should be|becomes|remains)|'s)"
    r"(?: (?:now|still|just|currently|actually|always))?:?|:| ->| →)\s{1,9}"
)
_CHANGED = r"(?:set|chang|rotat|updat)\w{0,4} (?:\S{1,20} ){0,4}\Z"
_CODE = r"(?=[a-z-]{0,12}\d)[a-z\d]{4,24}+(?:-[a-z\d]{3,8}+){0,7}"
_CODES = rf"(?P<exact>{_CODE}(?:[, \n]{{1,3}}{_CODE}){{0,15}})"
_LOCKS = "door|gate|safe|alarm|lock|lockbox|keypad|entry"
_BECOMES = rf"(?:{_IS}|{_WHOSE} (?:from \S{{1,60}} )?to )"

_ZH = r"[^\0-\x7f，。；！？、：“‘「]"
_IS_ZH = rf"(?:{_ZH}{{0,8}}?[是为為成用叫係]{_ZH}{{0,4}})?[ \t]{{0,3}}(?:[:：=＝]\s{{0,3}})?"
_PASSWORD_ZH = ("密码", "密碼", "口令")
_TOKEN_ZH = ("密钥", "密鑰", "秘钥", "私钥", "金鑰", "令牌", "凭证", "授权码")

IN_PROSE = (
    Label(PASSWORD_HINTS, rf"{PASSWORD}{_BECOMES}{VALUE}", is_odd, "the password for it is {} now"),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}(?: [\w']{{1,20}}){{0,8}}?{_IS}{VALUE}",
        lambda value: value.isalpha() and is_unusual(value),
        "the password Kim gave me is {} I think",
    ),
    Label(["pass"], rf"{PASSWORD}{_BECOMES}(?!`){QUOTED}", is_stated, "the password is '{}' now"),
    Label(
        ["phrase", "pass", "mnemonic", "seed"],
        r"(?:(?:(?<=pass|seed)|(?<=seed[ _])|(?<=recovery[ _]))phrase"
        r"|password|mnemonic|seed(?: words)?)"
        rf"(?:{_IS}|{ASSIGN})[\"'`]?"
        r"(?P<exact>[a-z]{3,12}+(?: (?!and |but |for )[a-z]{3,12}+){1,23}+)",
        is_phrase,
        "the seed phrase is {}",
    ),
    Label(
        ["code"],
        rf"codes?(?:{_IS}|{ASSIGN}[\"']?| (?:ist |lautet )?){_CODES}",
        is_stated,
        "the recovery code is {}",
        context=rf"(?:{_LOCKS}|recovery|backup|access|verification|security"
        r"|2fa|mfa|otp|one-time|sms"
        r"|login|auth[a-z]*|activation|pairing|zugangs)[ _-]?\Z",
    ),
    Label(
        ["code", "otp"],
        rf"(?:code (?:for|to) (?:the |my )?(?:\w{{1,12}} )?(?:{_LOCKS})|otp)"
        rf"(?:{_IS}|{ASSIGN}| ){_CODES}",
        is_stated,
        "the code for the door is {}",
    ),
    Label(["pass"], rf"{PASSWORD}{_IS}{VALUE}{END_OF_CLAUSE}", is_password, "My password is {}."),
    Label(
        ["pass"],
        rf"password to {VALUE}{END_OF_CLAUSE}",
        is_password,
        "Set the password to {}.",
        context=_CHANGED,
    ),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}{_BECOMES}{VALUE}",
        is_unusual,
        "I reset the password of sam to {} today",
        context=_CHANGED,
    ),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}(?: -| from)? (?![(\[#]|\w{{1,40}}=){VALUE}",
        is_unusual,
        "log in with password {} please",
    ),
    Label(
        ["pass"],
        rf"pass (?:is )?{VALUE}",
        is_unusual,
        "as root, the pass is {}",
        context=r"(?:(?:the|my) |(?:user(?:name)?|login):? \S{1,40}\s(?:and |/ )?)\Z",
    ),
    Label(
        ["pass"],
        rf"{PASSWORD}\b(?:[^.\n]{{0,40}}? (?:type|enter|use|try|it's|it is|still)| [—–]) {VALUE}",
        is_unusual,
        "when it wants a password, enter {}",
    ),
    Label(
        ["pass"],
        rf"{PASSWORD}\b",
        is_unusual,
        "use {} as the password",
        before=r"(?<!\S)[\"'`]?(?P<bare>[!#-&(-_a-~]{4,60})[\"'`]?"
        r"(?: is| as| for|,? (?:that's|that is|which is)) (?:the|my|our|its|your) (?:\w+ ){0,2}",
    ),
    Label(
        ["login", "cred", "pass"],
        rf"(?:login|creds|credentials|password){_IS}[\w.@-]{{1,60}}(?: ?/ ?|:){VALUE}",
        is_unusual,
        "the login is admin / {}",
    ),
    Label(["pass"], rf"{PASSWORD} \((?P<exact>[^\s()]{{6,60}})\)", is_odd, "old password ({})"),
    Label(
        ["pin"],
        r"(?<![a-z])(?:(?-i:PIN)(?![a-z])[^\d\n.。]{0,40}?|pin"
        rf"(?:[ _]?code)?(?:{_IS}|{ASSIGN}[\"']?))"
        r"(?<![#\w-])(?P<exact>\d{4,12})\b(?![.-]\d)",
        str.isdigit,
        "the PIN of the card is {}",
    ),
    Label(
        ["secret"],
        rf"secret{_IS}{VALUE}{END_OF_CLAUSE}",
        is_unusual,
        "the shared secret is {}",
        context=r"(?:jwt|client|shared|app|api|webhook|signing|session|cookie|hmac)[ _]\Z",
    ),
    Label(TOKEN_HINTS, rf"{SECRET}{_BECOMES}{VALUE}", is_token, "the API key for it is {}"),
    Label(_PASSWORD_ZH, rf"..{_IS_ZH}{VALUE}", is_unusual, "数据库密码是{}，别外传"),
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
        is_unusual,
        "账号密码：admin / {}",
    ),
    Label(
        _PASSWORD_ZH,
        "..",
        is_unusual,
        "用 {} 作为数据库密码",
        before=rf"(?<![!-~])(?P<bare>[!#-&(-_a-~]{{4,60}})[\"'`”」]?"
        rf" ?(?:作为|作為|当作?|做|是){_ZH}{{0,8}}",
    ),
    Label(
        ["验证码", "驗證碼", "提取码", "门禁码", "解锁码", "恢复码"],
        rf"...{_IS_ZH}{VALUE}",
        is_odd,
        "短信验证码是 {}",
    ),
    Label(_TOKEN_ZH, rf"..码?{_IS_ZH}{VALUE}", is_token, "接口密钥：{}"),
    Label(
        (*TOKEN_HINTS, *PASSWORD_HINTS),
        rf"(?:{TOKEN}|{PASSWORD}) ?{_ZH}{{0,4}}?[是为為成][:： ]{{0,3}}{VALUE}",
        is_token,
        "我的 token 是 {}",
    ),
)
