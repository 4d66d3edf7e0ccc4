"""The wording by which statements choose, change and refuse. Chinese is Simplified."""

import re


def _pattern(text: str) -> re.Pattern[str]:
    """Line breaks and indentation are layout; English is matched apart from Chinese around it."""
    return re.compile(re.sub(r"\n\s*", "", text), re.IGNORECASE | re.ASCII)


# Words that say nothing of what a statement is about.
LIGHT = """
use go goes going went gone run ran keep make made put set stay remain live sit get got done decide
decision choose chose chosen pick settle agree adopt prefer like want need require must shall always
never ever remember reminder repeat note said told mention earlier previously actually really still
instead anymore longer forward onward henceforth future today currently allow fine okay acceptable
permit forbid forbidden ban avoid every everything everywhere project codebase team company whole
entire directly straight thought ensure sure consistently strictly exclusively standard standardize
convention rule guideline policy follow apply stick power listen layer tool library framework system
default way thing piece one size us i'd we'd favor favour officially please specific able via
important another come regarding lastly firstly secondly finally additionally
我们 咱们 我 你 决定 确定 选择 选用 选 采用 使用 用 统一 一律 全部 所有 全都 都 始终 总是 永远 默认
预设 必须 务必 一定 需要 应该 要 记住 记得 注意 提醒 强调 以后 今后 从现在起 从现在开始 从今天起
现在 目前 已经 还是 仍然 不再 不要 不用 不能 不准 不许 不得 禁止 严禁 别 千万 绝对 允许 可以 设为
设置 设成 定为 固定 为 到 从 由 成 做 作为 进行 来 叫 放 走 加 跑 运行 执行 监听 直接 每次 每 只 再
再次 一直 项目 专案 团队 工具 框架 库 方案 风格 层 时间 时候 时 大小 里 中 起 算了 喜欢 偏好 希望
这个 一下 方面
"""
# These say nothing in `we renamed it to X`, and are the point of `never rename columns`.
CHANGE_VERBS = """
switch move migrate change rename replace swap bump raise lower increase decrease reduce cut extend
shorten upgrade downgrade update revert back drop ditch stop quit left rid abandon away scratch
forget gave remove retire new
改用 改成 改为 改到 改回 改名 改 换成 换为 换用 换到 换回 更换 切换 替换 替代 取代 代替 迁移 迁 搬
升级 调整 调到 调成 提高 降低 延长 缩短 放弃 弃用 停用
"""
IRREGULAR_PARTICIPLES = frozenset({"sent", "built", "held", "shown", "drawn", "taken"})
# A statement about one of these says nothing of the others.
SCOPES = """
test unit integration e2e staging production development local ci admin mobile web desktop legacy
internal public private analytics read frontend backend client worker
"""
# A language or a format before one of these says where a rule holds.
CONTAINERS = "file code project script module service app build package test side"

# Phrases that say when or how something is said, in words that elsewhere mean something.
ASIDE = _pattern(r"""
    \b(these days|(on )?second thoughts?|change of plans?|ported|^(update|new \w+):
    |(?<=is )(called|named)|ended up|to (the|our) repo(sitory)?|as (i|we) (said|mentioned|discussed)
    ( before| earlier)?|(like|as) i (said|told you)( before| earlier)?|at all times|every time
    |(update|change) your (\w+ ){1,2}(style|conventions?)|from this point( on)?|from next \w+
    |in (your|our|the) code(base)?|for now|after all)\b|再(强调|说|提醒)一[次遍下]
""")
# What follows is a reason or an example.
REASON = _pattern(r"""
    \b(because|since|so that|in order to|otherwise|for example|for instance|such as|as in|even if
    |regardless|followed by)\b|\be\.g\.|(,|;| -|\s?[—–])\s*(to|so|it|it's|they|this|that|that's
    |as(?! (i|we) (said|ment|disc))|which)\b
    |(?<!decided)(?<!you)(?<!want)(?<!need)(?<!have)(?<!remember)(?<!sure)(?<!going) to[ ]
    (keep|avoid|indicate|help|make|ensure|maintain|distinguish|improve|prevent|reduce|save|denote)\b
    |\bfor (consistency|clarity|readability|speed|performance|simplicity|better)\b
    |\.\s(this|it|it's|that|otherwise)\b|。(这样|否则|不然)
    |因为|,\s*(为了|这样|否则|不然|以免|避免|方便)
""")
CLAUSE_BREAK = _pattern(r"""
    [,;。!](?!\d|['"’](\s|$))|\.\s|:\s|\s[-—–]\s|\bbut\b
    |\band (?=(we|use|went|go|switch|moved|now|never|not|don't)\b)
    |(?<=\S)(?=不要再?用|不再用|而不是|而非|改用)
""")
# Beside the clause that holds the value, a clause that starts so is commentary.
COMMENTARY = _pattern(r"^\s*(to|we'll|i|i'm|it|it's|this|there|as you|with)\b")
REFUSAL = _pattern(r"""
    \b(never|not|no|cannot|avoid|forbidden|banned|stop(ped)?|quit|dropp(ed|ing)|drop
    |ditch(ed|ing)?|abandon(ed|ing)?|rid of|gave up|we left|(is|are) (out|gone|deprecated)
    |removed|retired|^forget|(mov|migrat|switch)(ed|ing) (off|away))\b|n't\b
    |不再|不要|不用|不能|不准|不许|不得|不允许|不需要|不是|不必|不使用|无需|禁止|严禁|而非|放弃|弃用
    |停用|废弃
    |(?<![分区级类特识个性告])别
""")
# The group `old` is what is given up. It is cut out, with what only introduces it.
GIVEN_UP = [
    _pattern(pattern)
    for pattern in (
        r"\b(instead of|rather than|in place of) (?P<old>.+?)(?= for | from now|[,;]|$)",
        r"(?<=replac)(ed|ing|es?) (?P<old>.+?)(?= with | by |[,;]|$)",
        r"(?<=swap)(ped)? (out )?(?P<old>.+?) for\b",
        r"\b(dropp|ditch)(ed|ing) (?P<old>(?-i:[A-Z])\S+) (in favou?r of|for(?= (?-i:[A-Z])))",
        r"\b(from|off) (?!now|here|today)(?P<old>\S+( \S+){0,2}?)(?= (to|onto|over to) )",
        r"(?<=prefer )(?P<kept>.+?) (over|to) (?P<old>\S+( \S+)?)(?= for |[,;]|$)",
        r"从(?!现在|今)(?P<old>.+?)(?=切换|迁|换|改|升级|调整)",
        r"把(?P<old>\s*[a-z][\w. -]*)(?=替换|换|改)",
        r"(替换|取代|代替|替代)(?![成为])(掉|了)*(?P<old>[^,]+)",
    )
]
# Other ways to say `subject is value`.
INVERSIONS = [
    (_pattern(r"^(\S+) (now )?(?:owns|maintains|is responsible for) (.+)"), r"\3 owner is \2\1"),
    (_pattern(r"^((?-i:[A-Z])\S+) is (now )?(?:our|the) (.+)"), r"\3 is \2\1"),
    (_pattern(r"^(.+)由(.+?)负责"), r"\1负责人是\2"),
    (_pattern(r"\b(?:start|begin) (?=(?:using|\w+ing) (?!with))"), ""),
]

SWITCHED = _pattern(r"""
    \b((switch|migrat|mov|chang|renam|replac|bump|rais|lower|increas|decreas|reduc|upgrad|downgrad
    |revert|swapp|dropp|ditch|abandon|extend|shorten)(ed|ing)|(switch|change|move)( \w+){0,4} to
    |^(let's |we )?(drop|ditch|forget)|we removed|retired|relicensed|ended up|gave up
    |ported|rewrote|rewritten|rewriting|replaces|we cut|we left|no longer|any ?more|instead(?! of)
    |back to
    |rid of|stop(ped)? \w+ing|is out|scratch that|second thoughts?|change of plans?)\b
    |改[用成为到回名由]|换[成为用到回]|更换|切换|替换|取代|迁[移到]|不再|放弃|弃用|停用|升级|调整
    |[提降][高低]到|算了|不用.*了|[搬调][到成]
""")
MOVED = _pattern(r"\b(switch|migrat|mov|chang|renam|bump|rais|lower|upgrad|downgrad)(e|ed|ing)?\b")
FROM_NOW = _pattern(r"""
    \b(now|(going|moving) forward|from (here|today) on|these days|henceforth|actually|updated?)\b
    |以后|今后|现在|从今
""")
SETTLED = _pattern(r"""
    \b(decided|decision|let's|always|chose|prefer|go(ing)? with)\b|决定|统一|一律|选
""")
# Of these there can be many at once.
ADDITIVE = _pattern(r"""
    \b(also|too|as well|additional|another|mirrors?|mirrored|fallback|supports?|depends?|handles?
    |accepts?|imports?
    |includes?|contains?|adds?|added|likes?|knows?|speaks?|works (on|with)|integrates?|install)\b
    |也|还要|还用|同时|支持|支援|依赖于|兼容|包含|新增|增加
""")
# It says how things stand, not what once happened.
STANDING = _pattern(r"""
    \b(is|are|be|uses?|keep|must|should|always|prefer|decided|let's|runs|lives|listens|needs?|go
    |goes|requires?|expires?|targets?|deploys?|start|end|prefix|suffix|indent|write|store|set)\b
    |用|是|为|默认|统一|一律|必须|保留|部署|监听|限制
""")
# The first of these ends the grammatical subject.
VERBS = """
is are be was were has have use uses must should shall will can run runs live lives listens need
needs requires require expire expires go goes gets returns we i you always never
用 使用 采用 是 为 必须 要 需要 统一 一律 默认 改用 改成 改为 改到 换成 选 决定 监听 保留 部署 从 都
"""
# A name or a plain word after one of these is the value; so is a number.
BEFORE_VALUE = "is are be use uses using 是 用 使用 采用 叫 为 改用 改成 改为 换成 改到 换为"
PLACES = "runs run lives live listens hosted stored deployed kept deploy located 部署 放 存放"
BEFORE_NUMBER = """
at to of port version need needs require requires only above below under upto
端口 监听 到 在 设为 设成 定为 调到 调成 最少 最多 至少 最大 最小
"""

UNITS = {
    "duration": """ms=millisecond=毫秒 s=sec=second=秒=秒钟 min=minute=分钟 h=hr=hour=小时 d=day=天
        week=周 month=个月 year=年""",
    "size": "kb mb gb tb kib mib gib byte",
    "share": "%=percent",
    "clock": "am pm 点",
    "number": "time=次 条 个 位 character=char=字符 px=pixel=像素 column",
}
NUMBERS = """
0=zero
1=one=一 2=two=两=二 3=three=三 4=four=四 5=five=五 6=six=六 7=seven=七 8=eight=八 9=nine=九
10=ten=十
"""
ONE_PERIOD = frozenset({"a", "an", "every"})  # an hour, every week
