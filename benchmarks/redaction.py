"""Both errors of redaction: misses on made-up secrets, and false hits on real transcripts.

    python -m benchmarks.redaction DATA

The secrets are model-written. The patterns were tuned on the first batch. The second was
written afterwards, and is the one to quote.
"""

import argparse
import random
import re
import string
from collections.abc import Iterator
from pathlib import Path

from claude_mem.tasks.formats import is_transcript, read_transcript
from claude_mem.tasks.records import Message
from claude_mem.tasks.redact import redact, secret_spans

DRAWS = 20  # secrets drawn for each line

# ‹kind length› is a drawn secret: mixed letters and digits, hex, upper case, base64, digits,
# a password as people choose them, or a plain word.
TUNING = """
export ANTHROPIC_API_KEY=sk-ant-api03-‹mixed 90›
try sk-proj-‹mixed 60› instead
用这个sk-‹hex 32›试试
my token ghp_‹mixed 36› has expired
aws_access_key_id = AKIA‹upper 16›
aws_secret_access_key = ‹base64 40›
the AWS secret is ‹base64 40›
curl -H "Authorization: Bearer ‹mixed 32›" localhost
curl -H 'X-Api-Key: ‹hex 32›' localhost
curl -u deploy:‹password› localhost
DATABASE_URL=postgresql://app:‹password›@db:5432/app
redis://:‹password›@cache:6379/0
git clone https://oauth2:‹mixed 20›@git.example/app.git
GET /v1/maps?key=‹mixed 30›&zoom=3
{"user": "ci", "password": "‹password›"}
{\\"client_secret\\":\\"‹mixed 24›\\"}
  password: ‹word›
POSTGRES_PASSWORD=‹word› docker compose up
const dbPassword = '‹password›';
password: str = "‹password›"
Server=db;User Id=sa;Password=‹password›;Encrypt=true
SECRET_KEY = '‹base64 50›'
//registry.example/:_authToken=‹mixed 36›
mysql -h db -u root -p‹password› shop
sshpass -p '‹password›' ssh build
ALTER USER app WITH PASSWORD '‹password›';
My password is ‹password›, please keep it safe.
the password is ‹word›
The admin password for the staging box is ‹password› and it never changes
I changed the password to ‹password› yesterday
Log in as root with password ‹password›
Use ‹password› as the database password.
the wifi passphrase is "‹word› ‹word› ‹word›"
**Password:** `‹password›`
my passcode is ‹digits 6›
Our Datadog API key is ‹hex 32›.
数据库密码是‹password›，不要告诉别人
密码：‹password›
把管理员密码改成 ‹password› 吧
服务器的密碼為「‹password›」
账号 admin 密码 ‹password›
密码是‹digits 8›
接口的密钥是 ‹hex 32›
我的token是‹mixed 24›
"""
HELD_OUT = """
STRIPE_WEBHOOK=whsec_‹mixed 32›
I pasted hf_‹mixed 34› into the notebook by mistake
gitlab runner registers with glrt-‹mixed 20›
bot = Bot("7012345678:AA‹mixed 33›")
client = OpenAI(api_key="‹mixed 48›", timeout=30)
headers = {"Authorization": "Token ‹hex 40›"}
PRIVATE-TOKEN: ‹mixed 20›
Set-Cookie: session=‹mixed 32›; HttpOnly
mongodb+srv://reader:‹password›@cluster0.example/test?retryWrites=true
jdbc:mysql://db/shop?user=root&password=‹password›&useSSL=false
AccountName=media;AccountKey=‹base64 86›==;EndpointSuffix=core
spring.datasource.password=‹password›
smtp_pass: ‹password›
PGPASSWORD=‹password› psql -h db
os.environ["MAIL_PASSWORD"] = "‹password›"
$db_passwd = '‹word›';
machine ftp.example login sam password ‹password›
kubectl create secret generic db --from-literal=password=‹password›
vault login ‹mixed 28›
gh secret set DEPLOY_TOKEN --body ‹mixed 30›
deploy --token ‹hex 32› --prod
echo '‹password›' | sudo -S systemctl restart app
requests.get(url, auth=("admin", "‹password›"))
| admin | ‹password› | the password of the dashboard |
sudo password's ‹password› if you need it
You can sign in with sam@example.com and the password ‹password›.
For the test account the password should be ‹word›, all lower case.
pw is ‹password›
The root password, in case you need it, is ‹password›
Rotate the old password (‹password›) before Friday
Username: sam Password: ‹password›
The PIN for the signing card is ‹digits 6›
Here's my Cloudflare token, go ahead: ‹mixed 40›
The webhook signing secret was rotated to ‹hex 64›
the key is ‹hex 32›
Redis 的密码我设置成了‹password›，记一下
root密码‹password›
测试环境的登录口令为 ‹password›。
用户名是 sam，密码是 ‹word›
新密码已经更新为“‹password›”
WiFi 密碼係 ‹password›
用 ‹password› 作为数据库密码
高德地图的 key 是 ‹hex 32›
AppSecret：‹hex 32›
"""

_ALPHABETS = {
    "mixed": string.ascii_letters + string.digits,
    "hex": "0123456789abcdef",
    "upper": string.ascii_uppercase + string.digits,
    "base64": string.ascii_letters + string.digits + "+/",
    "digits": string.digits,
}
_WORDS = ("walrus", "tangerine", "copperpot", "bluebird", "marzipan", "lantern", "otter")
_SLOT = re.compile(r"‹(\w+) ?(\d*)›")


def draw(kind: str, length: str, rng: random.Random) -> str:
    if kind in _ALPHABETS:
        return "".join(rng.choices(_ALPHABETS[kind], k=int(length)))
    word, other = rng.sample(_WORDS, 2)
    if kind == "word":
        return word
    number, symbol = rng.randrange(10, 3000), rng.choice("!@#$%*_-")
    return rng.choice(
        [
            f"{word}{number}",
            f"{word.title()}{symbol}{number}",
            f"{word.title()}{number}{symbol}",
            f"{word}-{other}-{number}",
            draw("mixed", "14", rng),
        ]
    )


def is_missed(line: str, rng: random.Random) -> bool:
    """A secret is missed if any six characters of it in a row are left."""
    secrets = [draw(*slot, rng) for slot in _SLOT.findall(line)]
    pending = iter(secrets)
    left = redact(_SLOT.sub(lambda _: next(pending), line))
    return any(s[at : at + 6] in left for s in secrets for at in range(max(1, len(s) - 5)))


def report_misses(title: str, batch: str) -> None:
    rng = random.Random(0)
    lines = batch.strip("\n").splitlines()
    misses = {line: sum(is_missed(line, rng) for _ in range(DRAWS)) for line in lines}
    missed, total = sum(misses.values()), len(lines) * DRAWS
    print(f"{title}: {missed} of {total} secrets missed ({missed / total:.1%})")
    for line, count in misses.items():
        if count:
            print(f"  {count:2}/{DRAWS}  {line}")


def messages(folder: Path) -> Iterator[str]:
    for path in filter(is_transcript, sorted(folder.rglob("*"))):
        cursor, more = None, True
        while more:
            chunk = read_transcript(path, cursor)
            cursor, more = chunk.cursor, chunk.more
            yield from (event.text for _, event in chunk.events if isinstance(event, Message))


def report_hits(folder: Path) -> None:
    """The transcripts were published without their secrets, so every hit counts as false."""
    texts = list(messages(folder))
    hits = [(text, start) for text in texts for start in dict(secret_spans(text))]
    size = sum(map(len, texts))
    print(f"Real transcripts: {len(hits)} hits in {len(texts):,} messages ({size:,} characters)")
    for text, start in hits:
        print(f"  after {text[max(0, start - 40) : start]!r}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures both errors of redaction.")
    parser.add_argument("data", type=Path, help="the folder that holds transcripts/")
    transcripts = parser.parse_args().data / "transcripts"
    if not transcripts.is_dir():
        parser.error(f"{transcripts} is not a folder")
    report_misses("Tuning batch", TUNING)
    report_misses("Held-out batch", HELD_OUT)
    report_hits(transcripts)


if __name__ == "__main__":
    main()
