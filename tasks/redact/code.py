"""Secrets in URLs, headers, commands and settings."""

import re

from .label import (
    ASSIGN,
    BARE,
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
    is_literal,
    is_odd,
    is_password,
    is_random,
    is_random_and_no_id,
    is_stated,
    is_token,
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
        ["curl "],
        r"curl (?:[^\n]|(?<=\\)\n){0,300}?(?<= )(?:-u ?|--user[ =])[\"']?[^\s:]{1,100}+:"
        r"(?P<exact>[^\s\"'`]{1,200})",
        is_literal,
        "curl -s -u admin:{} host",
    ),
    Label(
        ["mysql", "mariadb"],
        rf"(?:mysql|mariadb)[^\n]{{0,200}}? (?-i:-p)(?!\d+:\d){VALUE}",
        is_password,
        "mysql -u root -p{} shop",
    ),
    Label(
        ["sshpass", "login", "mongo"],
        rf"(?:sshpass|login|mongo\w{{0,7}})(?: [^\n]{{0,200}}?)? (?-i:-p) ?(?!\d{{2,5}}\b){VALUE}",
        is_password,
        "docker login -u ci -p {}",
    ),
    Label(
        ["htpasswd"],
        rf"htpasswd(?: -\w{{1,5}}){{0,3}}? -\w{{0,4}}b\w{{0,4}}(?: \S{{1,100}}){{1,2}} {VALUE}",
        is_odd,
        "htpasswd -b users sam {}",
    ),
    Label(["vault login"], rf"vault login {VALUE}", is_random, "vault login {}"),
    Label(
        ["echo "],
        rf"echo (?:-n )?{VALUE} ?\| ?(?:sudo -S|[^\n|]{{0,100}}--password-stdin)",
        is_stated,
        "echo '{}' | sudo -S reboot",
    ),
    Label(
        ["auth", "login"],
        rf"(?:auth|login) ?=? ?\([\"'][^\"'\n]{{1,60}}[\"'], ?{QUOTED}",
        is_stated,
        "get(url, auth=('admin', '{}'))",
    ),
    Label(["redis-cli"], rf"redis-cli[^\n]{{0,200}}? -a {VALUE}", is_password, "redis-cli -a {}"),
    Label(
        ["pass"],
        rf"(?:(?<=--)pass(?:word|wd|phrase)?|(?<=require|..store)pass) {VALUE}",
        is_password,
        "deploy --password {} --yes",
    ),
    Label(
        ["identified "],
        rf"identified (?:with \w{{1,40}} )?by (?!`){QUOTED}",
        is_literal,
        "CREATE USER app IDENTIFIED BY '{}'",
    ),
    Label(PASSWORD_HINTS, rf"{PASSWORD}{ASSIGN}{VALUE}", is_odd, "password: {} as before"),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}{ASSIGN}{VALUE}{END_OF_CLAUSE}",
        is_password,
        "db_password: {}",
    ),
    Label(PASSWORD_HINTS, rf"{PASSWORD}{ASSIGN}(?!`){QUOTED}", is_stated, '{{"password": "{}"}}'),
    Label(
        ["pass"],
        rf"(?<![a-z])(?<!--- )pass{ASSIGN}(?![\d(#]{{1,5}}\W)(?=[^\s]{{0,30}}\d){VALUE}",
        lambda value: is_odd(value) and " " not in value,
        "user: admin, pass: {}",
    ),
    Label(
        ["pass", "secret", "token", "key"],
        rf"(?-i:PASSWORD|(?<=_)(?:PASS|SECRET(?:_KEY)?|TOKEN)|(?<=API_)KEY)={VALUE}",
        is_stated,
        "JWT_SECRET={} npm start",
    ),
    Label(
        PASSWORD_HINTS,
        rf"{PASSWORD}(?:>|[\"'], ?|\"?\s{{1,40}}value[:=] ?){VALUE}",
        is_odd,
        "<password>{}</password>",
    ),
    Label(TOKEN_HINTS, rf"{SECRET}(?:{ASSIGN}|>){VALUE}", is_token, "api_key = '{}'"),
    Label(TOKEN_HINTS, rf"{TOKEN}[\w-]{{0,12}}{ASSIGN}{VALUE}", is_random_and_no_id, "MAP_KEY={}"),
)
