"""Secrets in URLs, headers, code and settings."""

import re

from .label import (
    ASSIGN,
    BARE,
    END_OF_CLAUSE,
    PASSWORD,
    PASSWORD_HINTS,
    QUOTED,
    SECRET,
    TOKEN_HINTS,
    VALUE,
    Label,
)
from .values import (
    is_chosen,
    is_literal,
    is_odd,
    is_password,
    is_random,
    is_stated,
    is_token,
    is_unusual,
)

_COOKIE = r"[\w.-]{1,60}=[^\s;\"']{0,500}+"

IN_CODE = (
    Label(
        ["://"],
        r"://[^\s:/]{0,100}+:(?!\d{1,5}[/?#\"',)])"
        r"(?P<exact>[^\s\"'`]{1,200})(?<!/)@[\w\[${<]",
        is_literal,
        "postgres://app:{}@db/main",
    ),
    Label(["://"], r"://(?P<exact>[\w~-]{16,200}+)[@:]", is_random, "https://{}@host/app.git"),
    Label(
        ["sig"], r"(?<=[?&-])sig(?:nature)?=(?P<exact>[\w%+/=-]{16,200})", is_literal, "/a?sig={}"
    ),
    Label(
        ["auth"],
        rf"authorization{ASSIGN}[\"'`]?(?:(?:basic|bearer|token|bot|apikey|key) )?+{BARE}",
        lambda value: len(value) >= 8 and is_odd(value),
        "Authorization: Basic {}",
    ),
    Label(["bearer"], rf"bearer {BARE}", is_token, "send Bearer {} with it"),
    Label(
        ["cookie"],
        rf"cookie{ASSIGN}[\"']?(?P<exact>{_COOKIE}(?:; ?{_COOKIE}){{0,30}})",
        lambda cookies: any(map(is_token, set(re.split(r"[=; ]+", cookies)))),
        "Cookie: theme=dark; sid={}",
    ),
    Label(
        ["value"],
        rf"value{ASSIGN}{VALUE}",
        is_random,
        '{{"domain": "shop.example", "name": "sid", "value": "{}"}}',
        context=r"cookie|\"domain\"|httponly|session|sid\"|token|secret",
    ),
    Label(
        [],
        r":(?<=\w:)(?P<exact>[^\s:/\"'`]{7,60})@[\w-]{2,60}+(?!\.\d\b|:[\da-f]{9})",
        lambda value: is_chosen(value) or is_random(value),
        "proxy sam:{}@proxy.example:3128",
    ),
    Label(
        ["@tcp(", "@unix("],
        r"@",
        is_literal,
        "dsn app:{}@tcp(db)/shop",
        before=r"(?<![\w.-])[\w.-]{1,40}+:(?P<exact>[^\s\"'`]{1,60})",
    ),
    Label(
        [],
        r":(?:\d{4,5}|\*):[\w*-]{1,60}+:(?![\da-f]{1,4}:)[\w*.@-]{1,60}+:"
        r"(?P<bare>[^\s\"'`]{1,200}+)",
        is_stated,
        "db.example:5432:shop:app:{}",
    ),
    Label(
        ["auth", "login", "cred", "connect"],
        rf"(?:auth|login|cred|connect)\w{{0,12}}[\"']? ?[=:]? ?[(\[]"
        rf"(?:[^,()\n]{{1,100}}+, ?)??[\"'][\w.@\\-]{{1,60}}[\"'], ?{QUOTED}",
        is_unusual,
        "get(url, auth=('admin', '{}'))",
    ),
    Label(
        ["connect", "pdo("],
        r"(?:(?<=_)connect|(?<=get)connection"
        rf"|pdo)\([^,()\n]{{1,100}}+, ?[^,()\n]{{1,60}}+, ?{QUOTED}",
        is_stated,
        "DriverManager.getConnection(url, user, '{}')",
    ),
    Label(
        ["auth", "cred", "login", "user"],
        rf"(?:auth|cred(?:ential)?s?|login|user(?:pwd|_?pass|info))(?:{ASSIGN}| )[\"']?"
        rf"[\w.@-]{{1,60}}+[:/](?!/){BARE}",
        is_unusual,
        "NEO4J_AUTH=neo4j/{}",
    ),
    Label(
        ["identified "],
        rf"identified (?:with \w{{1,40}} )?by (?!`){VALUE}",
        is_password,
        "CREATE USER app IDENTIFIED BY '{}'",
        context=r"\b(?:user|grant|role) ",
    ),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}(?:[\"']?\]?\)?\.(?:fill|type|send_?keys)\(|\(| ?={{2,3}} ?"
        rf"| N?|{ASSIGN}[a-z@]{{1,2}}"
        rf"|[\"']?[)\]]? ?(?:\|\||\?\?|\?:|or) ?)(?!`){QUOTED}",
        is_unusual,
        "builder.password('{}')",
    ),
    Label(
        [*PASSWORD_HINTS, "secret", "token"],
        rf"(?:{PASSWORD}|secret(?:_key)?|token):-(?P<exact>[^\s}}]{{1,200}}+)\}}",
        is_stated,
        "run ${{DB_PASSWORD:-{}}}",
    ),
    Label(
        [*PASSWORD_HINTS, "secret"],
        rf"(?:{PASSWORD}|secret)"
        r"(?:[_-](?:prod|dev|test|stag|old|new|conf|admin|root|db|\d)\w{0,10}|\d)"
        rf"{ASSIGN}{VALUE}",
        is_unusual,
        "DB_PASSWORD_PROD={}",
    ),
    Label(
        [*PASSWORD_HINTS, *TOKEN_HINTS],
        rf"(?:{PASSWORD}|{SECRET})[\"']?: {{1,9}}[|>][+-]?\r?\n(?P<indent>[ \t]{{1,40}}+)"
        r"(?P<exact>\S{1,200}+(?:\r?\n(?P=indent)[^\s:]{1,200}+(?![^\r\n])){0,100})(?![^\r\n])",
        lambda block: is_stated(block.split()[0]),
        "client_secret: >-\n  {}",
    ),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}(?:\\?[\"']?,?\s{{1,40}}\\?\"?(?:parameter)?value|\",\"value"
        rf"|\" \{{[^}}]{{0,120}}?default){ASSIGN}{VALUE}",
        is_stated,
        "- name: DB_PASSWORD\n  value: {}",
    ),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}(?:\"?>|</\w{{1,9}}>\s{{0,40}}<(?:string|value)>)"
        r"(?P<exact>[^\s<]{1,200}+)</(?!label)",
        lambda value: is_unusual(value) or (value.islower() and is_password(value)),
        "<password>{}</password>",
    ),
    Label(
        ["secret"],
        r"secret(?:[_-]?key)?"
        rf"(?:{ASSIGN}|[\"'], ?| (?:[05789] )?(?=\S{{1,60}}$)){VALUE}{END_OF_CLAUSE}",
        is_unusual,
        "session({{secret: '{}'}})",
    ),
    Label(PASSWORD_HINTS, rf"{PASSWORD}{ASSIGN}{VALUE}", is_unusual, "password: {} as before"),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}{ASSIGN}{VALUE}{END_OF_CLAUSE}",
        is_password,
        "db_password: {}",
    ),
    Label(PASSWORD_HINTS, rf"{PASSWORD}{ASSIGN}(?!`){QUOTED}", is_stated, '{{"password": "{}"}}'),
    Label(
        ["pass"],
        rf"(?<![a-z])(?<!--- )pass{ASSIGN}(?![\d(#]{{1,5}}\W){VALUE}",
        lambda value: is_unusual(value) and " " not in value,
        "user: admin, pass: {}",
    ),
    Label(
        ["pass", "secret", "token", "key"],
        rf"(?-i:PASSWORD|(?<=DB)PASS|(?<=_)(?:PASS|SECRET(?:_KEY)?|TOKEN)|(?<=API_)KEY)={VALUE}",
        is_stated,
        "JWT_SECRET={} npm start",
    ),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}[\"']\)?, ?(?:default=)?{QUOTED}",
        is_unusual,
        "define('DB_PASSWORD', '{}')",
    ),
    Label(
        TOKEN_HINTS,
        rf"(?:{SECRET}|(?<=pragma )key)(?:{ASSIGN}(?=[\"']|\d{{10}})|=| (?=\d{{10}})){VALUE}",
        lambda value: (
            (value.isalpha() or len(value) >= 10) and value.isalnum() and is_unusual(value)
        ),
        "MASTER_KEY={}",
    ),
    Label(
        ["pass"],
        rf"password for \S{{1,80}} ?= ?(?:password\()?{QUOTED}",
        is_stated,
        "SET PASSWORD FOR app = '{}'",
    ),
    Label(
        [],
        r"@[a-z\d-]{1,40}+(?:\.[a-z]{2,20}+){1,3}(?::| / )(?P<exact>[^\s/\"'`,;]{5,60}+)(?!\S)",
        lambda value: is_chosen(value) or (value.isalpha() and is_unusual(value)),
        "sam@example.com:{}",
        context=r"(?<!git)\Z",
    ),
    Label(TOKEN_HINTS, rf"{SECRET}(?:{ASSIGN}|>){VALUE}", is_token, "api_key = '{}'"),
)
