"""Secrets that their own shape gives away."""

import re
import string
from collections.abc import Iterator

# Examples are put together here, so that no literal looks like a live key.
_MIXED = "a1B2c3D4e5" * 10
_UPPER = _MIXED.upper()
_HEX = _MIXED.lower()

# Each pattern, with an example. A key has at least _MIN_KEY_CHARS characters.
KEYS = {
    # Anthropic, OpenAI, OpenRouter, DeepSeek and others. A slug in kebab-case is no key.
    r"sk-(?:(?:ant|proj|or|svcacct|admin)-|(?=[\w-]{0,40}?(?:[^\W_]{16}|[A-Z]\w*\d|\d[A-Z])))"
    r"[\w-]{16,}+": "sk-ant-api03-" + _MIXED,
    r"(?:[sr]k_(?:live|test|prod)|whsec)_[\w+/=]{12,}+": "sk_live_" + _MIXED[:24],  # Stripe
    r"gh[pousr]_[^\W_]{16,}+": "ghp_" + _MIXED[:36],
    r"github_pat_\w{20,}+": "github_pat_" + _MIXED[:82],
    r"gl(?:pat|ptt|rt|dt|cbt|oas|soat)-[\w-]{16,}+(?:\.[\w-]++)*+": "glpat-" + _MIXED[:20],
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}\b": "AKIA" + _UPPER[:16],  # AWS
    r"(?:LTAI|AKID|AKLT|ABSK)[\w+/=]{16,}+": "LTAI" + _MIXED[:20],  # Alibaba, Tencent and others
    r"(?:AIza|GOCSPX-|ya29\.|1//0)[\w-]{20,}+(?:\.[\w-]++)*+": "AIza" + _MIXED[:35],  # Google
    r"x(?:ox[a-z]|app)-\d[\w-]{12,}+": "xoxb-" + "1234567890-" + _MIXED[:24],  # Slack
    r"(?<=hooks\.slack\.com/services/)[\w/]{20,}+": "hooks.slack.com/services/T0/B0/" + _MIXED[:24],
    r"(?<=/api/webhooks/)\d{1,30}/[\w-]{30,}+": "discord.com/api/webhooks/123/" + _MIXED[:68],
    r"(?<=/v2/hook/)[\w-]{30,}+": "open.feishu.cn/open-apis/bot/v2/hook/" + _HEX[:36],
    r"[MNO][\w-]{23,27}\.[\w-]{6}\.(?=[\w-]{0,30}\d)[\w-]{27,}+": (  # Discord
        f"M{_MIXED[:23]}.{_MIXED[:6]}.{_MIXED[:38]}"
    ),
    r"(?:bot)?\d{8,10}:AA[\w-]{30,}+": "123456789:AA" + _MIXED[:33],  # Telegram
    r"SG\.[\w-]{16,40}\.[\w-]{16,}+": f"SG.{_MIXED[:22]}.{_MIXED[:43]}",  # SendGrid
    r"(?:SK|key-|dapi)[\da-f]{32}\b": "SK" + _HEX[:32],  # Twilio, Mailgun, Databricks
    r"[\da-f]{32}-us\d\d?\b": _HEX[:32] + "-us1",  # Mailchimp
    r"[\da-f]{32}\.(?=[a-z\d]{0,15}[A-Z])[^\W_]{16}\b": f"{_HEX[:32]}.{_MIXED[:16]}",  # Zhipu
    r"(?<![+/])EAA[^\W_]{90,}+(?![+/=])": "EAA" + _MIXED,  # Meta
    r"pat[^\W_]{14}\.[\da-f]{64}": f"pat{_MIXED[:14]}.{_HEX[:64]}",  # Airtable
    r"[\w.~-]{3}\dQ~[\w.~-]{30,}+": "abc8Q~" + _MIXED[:34],  # Microsoft Entra
    r"(?:pypi-AgE|AGE-SECRET-KEY-1|ATATT|ATBB|sq0[a-z]{3}-|PMAK-|NRAK-|hv[sb]\."
    r"|dp\.[a-z]{2}\.|sntry[su]_|tskey-[a-z]{1,12}-|dckr_pat_|sb_secret_"
    r"|glsa_|glc_|lsv2_|pcsk_|nvapi-"
    r"|ops_eyJ|sk\.eyJ|LS0tLS1CRUdJTi(?:BSU0EgUFJJ|BQUklW|BFQyBQUklW|BPUEVO)"
    r"|GR1348941|AKCp|fo1_|fm2_"
    r"|pat-(?:na|eu)1-|sl\.[ABu]|cfut_|CFPAT-|EAAA|AQVN|y0_|phx_|sqp_"
    r"|squ_|napi_|pnu_|bkua_|CCIPAT_)"
    r"(?=[\w+/=.-]{0,60}\d)[\w+/=-]{20,}+(?:\.[\w+/=-]++)*+": "pypi-AgE" + _MIXED,
    # A vendor's prefix, then one long word that is not plain lower case.
    r"(?:hf|npm|gsk|r8|sk|sbp|shp(?:at|ss|ca|pa)|do[opr]_v1|lin_api"
    r"|ntn|secret|figd|rubygems|nfp|pul"
    r"|xai|pplx|tvly|csk|fw|vc[pk]|rnd|pscale_(?:pw|tkn)|xkeysib)[_-]"
    r"(?=[a-z]{0,40}[A-Z\d])[^\W_]{24}[\w-]*+": "hf_" + _MIXED[:34],
    r"[^\W_]{14}\.atlasv1\.[\w=-]{40,}+": f"{_MIXED[:14]}.atlasv1.{_MIXED[:67]}",  # Terraform
    r"eyJ[\w-]{7,2000}+\.[\w-]*+\.[\w-]++(?:\.[\w-]++)*+": f"eyJ{_MIXED}.eyJ{_HEX}.{_HEX}",  # JWT
}
_KEY = re.compile(rf"(?:(?<![^\W_])|(?<=\\[nt]))(?:{'|'.join(KEYS)})", re.ASCII)

# A whole block, or, where the end is missing, as many lines as look like a key.
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:(?!-----).)*+-----END [A-Z\d ]{0,50}-----"
    r"|(?:(?:[\s>\"']|\\[nr])*+(?:[\w+/=]{16,}+"
    r"|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*+))++"
    r"(?:\s[\w+/=]{1,15}$)?)",
    re.ASCII | re.DOTALL,
)
PRIVATE_KEY_EXAMPLE = "-----BEGIN {0}-----\n{1}\n-----END {0}-----".format("PRIVATE KEY", _MIXED)

# Searching a mask of the text for long words is many times faster than trying _KEY everywhere.
_MIN_KEY_CHARS = 20
_KEY_CHARS = (string.ascii_letters + string.digits + "_-+/=.:~").encode()
_MASK = bytes(ord("x" if byte in _KEY_CHARS else " ") for byte in range(256))
_LONG_WORD = re.compile(b"x" * _MIN_KEY_CHARS + b"+")


def known_keys(text: str) -> Iterator[tuple[int, int]]:
    for word in _LONG_WORD.finditer(text.encode("ascii", "replace").translate(_MASK)):
        yield from (key.span() for key in _KEY.finditer(text, *word.span()))
    if "-----BEGIN " in text:
        yield from (key.span() for key in _PRIVATE_KEY.finditer(text))
