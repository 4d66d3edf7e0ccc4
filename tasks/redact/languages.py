"""Passwords that a sentence gives in a language other than English."""

import re

from .label import QUOTED, VALUE, Label
from .values import is_odd, is_stated, is_unusual

# The stems of the word for a password.
FOREIGN_PASSWORD_HINTS = (
    *("passwort", "kennwort", "de passe", "mdp", "contrase", "clave", "senha", "palavra-passe"),
    *("wachtwoord", "lösenord", "passord", "adgangskode", "salasana", "hasł", "haslo", "heslo"),
    *("jelsz", "parol", "şifre", "sifre", "lozink", "sandi", "mật khẩu", "парол", "κωδικ"),
    *("パスワード", "暗証番号", "パスフレーズ", "合言葉", "비밀번호", "비번", "암호", "패스워드"),
    *("密码", "密碼", "口令", "รหัสผ่าน", "पासवर्ड", "পাসওয়ার্ড"),
    *("مرور", "كلمة السر", "رمز عبور", "پسورد", "پاس ورڈ", "סיסמ"),
)
FOREIGN_PASSWORD = rf"(?u:{'|'.join(FOREIGN_PASSWORD_HINTS)})(?u:[^\W\d_]{{0,3}}?)"
# The same for a key, a token or a secret, and for a login.
FOREIGN_TOKEN = (
    "schlüssel|geheim|clé|jeton|llave|chave|segredo|chiave|segret|sleutel|nyckel|klucz|klíč|anahtar"
    "|kunci|khóa|ключ|токен|секрет|キー|トークン|シークレット|鍵"
    "|키|토큰|시크릿|密钥|密鑰|秘钥|私钥|金鑰"
    "|令牌|凭证|憑證|授权码|مفتاح|رمز|توكن|کلید|מפתח|टोकन|कुंजी|คีย์|โทเค"
)
FOREIGN_LOGIN = (
    "zugang|anmeld|einlogg|benutzer|nutzer|identifiant|utilisateur|compte|usu[aá]rio|cuenta|acces+o"
    "|acesso|sesión|entra|utente|accedi|inlog|gebruiker|użytkownik|kullanıcı|giriş|đăng nhập|логин"
    "|вход|войти|зайти|заходи|доступ|пользовател|учётк"
    "|учетк|ログイン|ユーザー|アカウント|認証|로그인"
    "|계정|아이디|접속|账号|帐号|帳號|账户|用户|用戶|登录|登入|登陆"
)

_HINTS = (*FOREIGN_PASSWORD_HINTS, "password")  # which many languages have borrowed
_NOT_ENGLISH = r"(?: è | ist | hai\b|[^\0-\u036f\u2000-\u2bff])"
_LABEL = rf"(?:{FOREIGN_PASSWORD}|password(?=[^\n.]{{0,50}}{_NOT_ENGLISH}))"
_SAME_SENTENCE = r"(?=[^!-~]{0,60}+[!-~])(?:[^\n.!?。！？]|\.(?=\w)){0,60}?"
_OTHER_SCRIPT = r"[\u0370-\u1dff\u3040-\ud7ff]"
_IS = (
    r"(?:(?:[:：=→]| [-—–])\s{0,3}"
    r"| (?:ist|lautet|war|est|c'est|sera|es|era|será|é|è|is|to|är|er|on|je|este|adalah|là"
    r"|auf|a|para|par|naar|na)"
    r"(?: (?:jetzt|nun|maintenant|désormais|ahora|agora|ora|nu|teraz))? "
    rf"|(?<={_OTHER_SCRIPT})[ 、]?|(?:(?<=şifresi)|(?<=parolası)|(?<=jelszó)|(?<=sandinya)) )"
)
_ENDS = (
    rf"(?=[.,;!)。，](?!\w)| ?(?:$|[\r\n(—]|{_OTHER_SCRIPT})| "
    r"(?:und|aber|für|geändert|gesetzt|et|mais"
    r"|pour|y|pero|ayer|e|mas|ma|en|maar|i|ale|och|men|ve|olarak|dan|hai)\b)"
)
_WORD_OR_NUMBER = r"(?P<exact>(?-i:[a-z]{5,30}+)|\d{4,12}+)"
# What is said of a password, in the languages that are written in Latin letters.
_DESCRIPTION = re.compile(
    r"\w+(?:[aiu][dt][oa]s?|[ao]ri[oa]|oire|[ai]ble|bile|vel|ect[oae]?|ett[oa]|ret[oa]|lich|ig|igt"
    r"|isch|iert|lijk|[aeo]ne|owe|ide|ique)|(?:ab|an|un|ein|zurück)?(?:ge|ver|be)\w{3,}(?:t|en|d)"
    r"|falsch|leer|sicher|schwach|stark|kurz|lang|neu|korrekt|hinterlegt|faux|vide|requis|forte?"
    r"|court|cort[oa]|larg[oa]|long[oa]|lung[oa]|[ms]ism[oa]|mesm[oa]|stess[oa]|segur[oa]|sicur[oa]"
    r"|fuerte|frac[oa]|vazi[oa]|vuot[oa]|nuev[oa]|nov[oa]|opcional|debole|onjuist|fout|leeg|zwak"
    r"|puste|salah|kosong|wajib|gerekli|zorunlu|nicht|immer|bitte|wurde|wird|actuel"
    r"|actual|atual|desde|cambiar|trocar|changer"
)


def _is_no_description(value: str) -> bool:
    return is_unusual(value) and not _DESCRIPTION.fullmatch(value)


IN_OTHER_LANGUAGES = (
    Label(
        _HINTS,
        rf"{_LABEL}{_SAME_SENTENCE}{_IS}{_WORD_OR_NUMBER}{_ENDS}",
        _is_no_description,
        "Das Passwort für die Datenbank ist {}.",
    ),
    Label(
        FOREIGN_PASSWORD_HINTS,
        rf"{FOREIGN_PASSWORD} {_WORD_OR_NUMBER}(?u:\b)",
        _is_no_description,
        "mit dem Passwort {} geht es",
        context=r"(?:mit(?: dem)?|avec le mot|con la|com a|met(?: het)?|"
        rf"(?u:{FOREIGN_LOGIN})\S* \S+(?: \w+){{0,2}}) \Z",
    ),
    Label(
        _HINTS,
        rf"{_LABEL}{_SAME_SENTENCE}{_IS}(?=[!-~]{{0,30}}\d){VALUE}",
        lambda value: len(value) >= 6 and is_odd(value),
        "пароль: {}",
    ),
    Label(
        FOREIGN_PASSWORD_HINTS,
        rf"{FOREIGN_PASSWORD}(?:{_SAME_SENTENCE}{_IS}|[\"']? ?[:=]? ?)(?!`){QUOTED}",
        lambda value: value.isascii() and not value.istitle() and is_stated(value),
        "la contraseña es '{}'",
    ),
)
