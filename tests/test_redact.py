import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claude_mem.tasks.redact import REDACTED, redact
from claude_mem.tasks.redact.code import IN_CODE
from claude_mem.tasks.redact.keys import KEYS, PRIVATE_KEY_EXAMPLE
from claude_mem.tasks.redact.prose import IN_PROSE

SECRET = "q7Zr2LmX9" + "vB4tK8wN3pY6d"
LABELS = IN_CODE + IN_PROSE
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def secret_for(label):
    return SECRET if label.accepts(SECRET) else "48151623"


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
    matches = filter(None, (label.pattern.match(text, at) for at in range(len(text))))
    assert any(
        secret_for(label) in text[slice(*span)] for span in filter(None, map(label.secret, matches))
    )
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
    ],
)
def test_what_is_no_secret_is_left_alone(text):
    assert redact(text) == text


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
