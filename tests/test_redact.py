import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claude_mem.tasks.redact import LABELS, REDACTED, redact
from claude_mem.tasks.redact.keys import KEYS, PRIVATE_KEY_EXAMPLE

SECRET = "q7Zr2LmX9" + "vB4tK8wN3pY6d"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def secret_for(label):
    """The first kind of secret that the label finds in its own example."""
    for secret in (SECRET, "48151623", "marzipan", "marzipan otter walrus"):
        text = label.example.format(secret)
        matches = filter(None, (label.pattern.match(text, at) for at in range(len(text))))
        if any(secret in text[slice(*span)] for one in matches for span in label.secrets(one)):
            return secret
    raise AssertionError(f"nothing is found in {label.example!r}")


def example(label):
    return label.example.format(secret_for(label))


@pytest.mark.parametrize("example", [*KEYS.values(), PRIVATE_KEY_EXAMPLE])
@pytest.mark.parametrize("frame", ["{}", "Try {} next.", "用{}部署", '("{}")', "one\n{}\ntwo"])
def test_a_key_goes_and_the_text_around_it_stays(example, frame):
    before, after = frame.split("{}")
    result = redact(frame.format(example))
    assert result.startswith(before)
    assert result.endswith(REDACTED + after)
    assert "a1b2" not in result.lower()


@pytest.mark.parametrize("label", LABELS, ids=lambda label: label.example)
def test_each_label_finds_the_secret_in_its_example(label):
    text = example(label)
    result = redact(f"First line.\n{text}\nLast line.")
    assert secret_for(label) not in result
    assert result.startswith("First line.\n" + text[:2])
    assert result.endswith("\nLast line.")


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("The password is {}.", "marzipan"),
        ("The password is {} for now", "correct-horse-battery"),
        ("password\xa0is\xa0{}", "otter77"),
        ("DB_PASSWORD={}", "lantern"),
        ("DB_PASSWORD={}", "blue_otter"),
        ("password: {}", "BlueOtter"),
        ('password = "{}"', "blue otter runs"),
        ('password = "{}"', "blueOtter"),
        ('password = "{}"', "amazing"),
        ("my password is {} ok", "$unny.Day7"),
        ("amqp://app:{}@queue/jobs", "p@ss/w0rd"),
        ("https://host/a?token={}&page=2", "0f3a9c1e-77b2-4d0a-9c55-1be0a6f4d211"),
        ("测试库的密码是{}，周五换", "Otter#2031"),
        ("token={} and more", "Zx9" * 400),
        ("пароль: {}", "lantern"),
        ("ПАРОЛЬ от базы — {}, не потеряй", "Otter#2031"),
        ("Das Passwort ist {}.", "marzipan"),
        ("Le mot de passe est « {} »", "otter2031"),
        ("La contraseña del servidor es {}", "marzipan"),
        ("İlk şifre: {}", "marzipan"),
        ("パスワードは{}です", "marzipan"),
        ("비밀번호는 {}입니다", "48151623"),
        ("User name,Access key ID,Secret access key\r\nci,first,{}\r\n", f"{SECRET}/{SECRET}"),
        ("client_secret: >-\n  {}\nscope: all", "marzipan"),
        ("client_secret: |\n  {}\nscope: all", f"{SECRET}\n  {SECRET}"),
        ("localhost:5432:*:app:{}", "marzipan"),
        ("app:{}@tcp(db:3306)/shop", "marzipan"),
        ("sqlplus hr/{}@//db:1521/XE", "Otter@2031"),
        ("| host | password | note |\n|---|---|---|\n| a | - | b |\n| c | `{}` | d |", "marzipan"),
        ("Cookie: {}", f"theme=dark; sid={SECRET}"),
        ('[{{"domain": "a.example", "storeId": "0", "value": "{}"}}]', "0f3a9c1e77b24d0a9c55"),
        ("Use root and {} to get in", "otter2031"),
        ("Here you go: {}", SECRET),
    ],
)
def test_only_the_secret_is_replaced(text, secret):
    assert redact(text.format(secret)) == text.format(REDACTED)


def test_a_private_key_without_its_end_goes_too():
    cut = PRIVATE_KEY_EXAMPLE.rpartition("\n")[0]
    assert redact(f"{cut}\n\nWhy is it refused?") == f"{REDACTED}\n\nWhy is it refused?"


@pytest.mark.parametrize(
    "text",
    [
        "The token fix is in commit 3f9c2a7be41d08c6557a0e9b1d4f6c8e2a7b9d01.",
        "The key row has id 0f3a9c1e-77b2-4d0a-9c55-1be0a6f4d211.",
        "The password is hashed with bcrypt, and the password reset link expires.",
        "If the password is wrong, say so. The password is required.",
        "A password must have 12 characters. Do we have a password policy?",
        "We changed the password hashing to argon2id.",
        "Passwords: never log them. The password is stored in 1Password.",
        "The password is SHA-256 hashed. Send the password to Keycloak.",
        "The API key is in .env.local, and the token is base64-encoded.",
        "password = request.form['password']",
        "password: string; token: Optional[str] = None",
        "connect(password=db_password, api_key=settings.API_KEY)",
        "API_KEY=${API_KEY} PASSWORD=$DB_PASSWORD TOKEN=<your token> SECRET=your-secret-here",
        "max_tokens=4096, key: user_id, token_count: 123456789",
        "postgres://user:password@localhost:5432/app and http://localhost:3000/@home",
        "Authorization: Bearer <token>",
        "git@github.com:team/app.git and ssh://git@host:22/app",
        "mysql -u root -p shop; docker run -p 3306:3306 mysql",
        "All 120 tests pass (120/120).\n--- PASS: TestLogin/case2",
        "Use sk-learn-compatible-estimators and the task-1234567890-abcdefghij branch.",
        "The file starts with -----BEGIN " + "PRIVATE KEY----- and is PEM.",
        "密码是必填项，密码用 bcrypt 加密，密码长度至少 8 位，密码用 Argon2 哈希。",
        "密钥放在 .env 里，令牌是 JWT。",
        "Das Passwort ist abgelaufen. La contraseña es incorrecta. Пароль хранится в Vault.",
        "| column | type |\n|---|---|\n| password | varchar(255) |",
        "git checkout fix-login-482, then ssh to the host osprey12 as root",
        "mkdir -p build2024 && docker run -u 1000:1000 -p 8080:80 nginx",
        f"The login failed, with request id {SECRET}",
        f"https://docs.example/d/{SECRET}/edit",
        "Pass 3 is done: 2001:0db8:1234:5678:abcd:ef01:2345:6789 answers.",
    ],
)
def test_what_is_no_secret_is_left_alone(text):
    assert redact(text) == text


def test_every_part_of_a_dotted_token_goes():
    assert redact(f"MAP_KEY={SECRET}.{SECRET}") == f"MAP_KEY={REDACTED}.{REDACTED}"


def test_every_row_of_a_long_table_loses_its_password():
    rows = "user,password\n" + "sam,{0}\n" * 500
    assert redact(rows.format("marzipan")) == rows.format(REDACTED)


FRAGMENTS = [*(example(label) for label in LABELS), *KEYS.values(), REDACTED]
WORDS = ["password", "token", "key", "密码", " is ", "=", ": ", '"', "://", "@", " ", "\n", SECRET]


@seeded
@given(st.lists(st.sampled_from(FRAGMENTS) | st.sampled_from(WORDS) | st.text(max_size=5)))
def test_redacting_twice_changes_nothing(pieces):
    once = redact("".join(pieces))
    assert redact(once) == once


@seeded
@given(st.text(), st.sampled_from(LABELS), st.text())
def test_no_surrounding_lines_hide_a_secret(before, label, after):
    assert secret_for(label) not in redact(f"{before}\n{example(label)}\n{after}")
