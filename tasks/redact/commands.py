"""Secrets that programs take as arguments."""

from .label import BARE, VALUE, Label
from .values import is_chosen, is_password, is_stated, is_token, is_unusual

_SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n)"
_NO_PORT = r"(?![\d.]{1,15}:\d|\d{2,5}\b)"
_ARGUMENT = r"(?: (?:\"[^\"\n]{1,60}\"|'[^'\n]{1,60}'|\S{1,100}+))"


def _flag(flag: str, programs: str, example: str) -> Label:
    """A short flag, which means a password to these programs and something else to others."""
    return Label(
        [f" {flag[:2].lower()}"],
        rf" (?-i:{flag}){_NO_PORT}(?!-){VALUE}",
        is_stated,
        example,
        context=rf"(?<![a-z])(?:{programs})(?![a-z]){_SAME_COMMAND}*+\Z",
    )


def _argument(words: str, skipped: int, example: str) -> Label:
    """An argument that is known by its position after the command's words."""
    pattern = rf"{words}{_ARGUMENT}{{{skipped}}} (?!-){VALUE}"
    return Label([words], pattern, is_unusual, example)


IN_COMMANDS = (
    _flag("-p", r"mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar|sshpass", "mysql -u root -p{} shop"),
    _flag(
        "-p[ =]",
        r"sshpass|login|mongo\w*|cqlsh|cypher-shell|twine|rabbitmqadmin|bteq|crackmapexec|security"
        r"|[xr]freerdp|rdesktop|psexec|jmeter|nuget|altool|useradd|iscsiadm|beeline",
        "docker login -u ci -p {}",
    ),
    _flag(
        "-P ?",
        r"sqlcmd|bcp|[iot]sql|(?:un)?zip|mosquitto_\w+|ipmitool|ssh-keygen|security|smbmap",
        "sqlcmd -S db -U sa -P {}",
    ),
    _flag("-pw ", r"plink|pscp|putty|psftp", "plink -pw {} build"),
    _flag("-w ", r"ldap\w+|security|dsconfig", "ldapsearch -D cn=admin -w {}"),
    _flag("-a ", r"(?:redis|valkey|keydb)-\w+", "redis-cli -a {} ping"),
    _flag("-A ", r"snmp\w+", "snmpwalk -v3 -A {} switch"),
    _flag("-X ", r"snmp\w+", "snmpwalk -v3 -X {} switch"),
    _flag("-c ", r"snmp\w+", "snmpwalk -v2c -c {} switch"),
    _flag("-N ", r"ssh-keygen", "ssh-keygen -t ed25519 -N {}"),
    _flag("-k ", r"openssl", "openssl enc -aes-256-cbc -k {}"),
    _flag("-s ", r"slappasswd", "slappasswd -s {}"),
    _flag("/p[ :]", r"signtool|[xw]freerdp\d?|schtasks", "signtool sign /p {} app.exe"),
    Label(
        [" -p"],
        rf" -p {_NO_PORT}{VALUE}",
        is_unusual,
        "any-client -u sam -p {}",
        context=r"(?m:^)(?!.*(?:mysql|mariadb)).* (?:-u|--user(?:name)?)[ =]\S+\Z",
    ),
    Label(
        [" -u", "-user", " -a"],
        r"(?: -[ua] ?|-user[ =])[\"']?[\w.@\\/+-]{0,100}+[:%,](?P<exact>[^\s\"'`]{1,200})",
        lambda value: is_stated(value) or value in ("admin", "secret"),
        "curl -s -u admin:{} host",
        context=r"(?:curl|https?|xh|lftp|smb\w+|rpcclient|etcdctl|wget)\b(?:.|(?<=\\)\n)*+\Z",
    ),
    Label(
        ["pass", "pw"],
        r"(?:(?<=-)|(?<=require)|(?<=store)|(?<=key)|(?<=admin))(?:pass(?:word|wd|phrase)?|pwd?)"
        rf" (?!-){VALUE}",
        is_password,
        "deploy --password {} --yes",
        context=r"(?:(?<!\S)-[\w-]*|require)\Z",
    ),
    Label(
        ["token", "secret", "key"],
        rf"(?:token|secret|(?<=api-|ess-|ret-|ter-)key) (?!-){VALUE}",
        is_token,
        "deploy --api-key {} --yes",
        context=r"(?:(?<!\S)-[\w-]*|auth)\Z",
    ),
    Label(
        ["pass", "secret", "token", "key"],
        r"(?:pass(?:word)?|secret|token|key)[\"']?(?: --?[a-z-]{1,12}(?: [\w/.-]{1,40})?){0,3}?"
        rf"(?: (?:--value|--body|-b|--secret-string|<<<)[ =]){VALUE}",
        is_stated,
        "gh secret set DB_PASSWORD --body {}",
    ),
    Label(["-secret-string"], rf"-secret-string[ =]{VALUE}", is_unusual, "aws --secret-string {}"),
    Label(
        ["htpasswd"],
        r"htpasswd(?: -\w{1,5}){0,3}? -\w{0,4}b\w{0,4}"
        rf"(?: [^\s|>]{{1,100}}){{1,2}} {VALUE}",
        is_unusual,
        "htpasswd -b users sam {}",
    ),
    Label(
        ["echo ", "printf "],
        rf"(?:echo|printf) (?:-[ne] |['\"]?%s['\"]? )?(?:[\"']?\w{{1,30}}:)?{VALUE}[\"']? ?\| ?"
        r"(?:sudo -k?S|[^\n|]{0,100}(?:-stdin|passwd|passphrase|kinit|secret|cryptsetup|login))",
        is_stated,
        "echo '{}' | sudo -S reboot",
    ),
    Label(
        ["<<<"],
        rf"<<< ?(?:[\"']?\w{{1,30}}:)?{VALUE}",
        is_stated,
        "sudo -S reboot <<< '{}'",
        context=r"(?:sudo -k?S|-stdin|passw|passphrase|kinit|login|secret).*+\Z",
    ),
    Label(
        ["send"],
        r"send(?:line\(| (?:-- )?)[\"'](?P<exact>[^\s\"'\\]{1,100})",
        is_stated,
        'expect "assword:"; send "{}\\r"',
        context=r"ass(?:word|phrase)[^\n]{0,30}\s{0,20}[\w.]{0,20}\Z",
    ),
    Label(
        ["sqlplus", "pdp ", "thin:", "sqlldr", "rman ", "conn"],
        r"(?:sqlplus|pdp|thin|sqlldr|rman target|conn(?:ect)?(?= \S{1,100}@))(?: -\w{1,9})?[ :]"
        r"(?:userid=)?[\"']?[\w#$]{1,40}/\\?\"?(?P<exact>[^\s\"'\\]{1,100}?)"
        r"(?=@[\w/.:()=-]{1,200}+(?![^\s\"'`,;])|[\s\"'\\]|$)",
        is_stated,
        "sqlplus scott/{}@//db/orcl",
    ),
    Label(
        ["securestring"],
        rf"securestring(?: -\w{{1,12}}){{0,3}} (?!-){VALUE}",
        is_stated,
        "ConvertTo-SecureString '{}' -AsPlainText",
    ),
    Label(
        ["auth"],
        rf"(?:(?-i:AUTH)(?: default)?|(?<=master)auth) {VALUE}",
        is_unusual,
        "redis> AUTH {}",
    ),
    Label(["setuser"], rf"setuser [^\n>]{{1,100}}>{BARE}", is_stated, "ACL SETUSER app on >{}"),
    Label(["/user:"], rf"/user:\S{{1,100}} (?!/){VALUE}", is_stated, "net use Z: /user:sam {}"),
    Label(
        ["login", "pass "],
        rf"(?-i:LOGIN \S{{1,60}}|(?<![^\n>] )(?<!\S)PASS) {VALUE}(?![^\r\n])",
        lambda value: is_chosen(value) or (value.isalpha() and is_unusual(value)),
        "a1 LOGIN sam {}",
    ),
    _argument("net user", 1, "net user sam {} /add"),
    _argument("add_user", 1, "rabbitmqctl add_user sam {}"),
    _argument("change_password", 1, "rabbitmqctl change_password sam {}"),
    _argument("wpa_passphrase", 1, "wpa_passphrase office {}"),
    _argument("alias set", 3, "mc alias set store https://store.example sam {}"),
    _argument("server community", 0, "snmp-server community {} RO"),
)
