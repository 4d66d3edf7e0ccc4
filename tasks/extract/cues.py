"""The wording of what lasts and of what passes. Chinese is matched in Simplified characters."""

import re


def pattern(text: str) -> re.Pattern[str]:
    """Line breaks and indentation are layout; English is matched apart from Chinese around it."""
    return re.compile(re.sub(r"\n\s*", "", text), re.IGNORECASE | re.ASCII)


_OPENING = r"(^|[,;:] |\band )(please |also |just )?"
_CHORES = """fix|add|update|remove|delete|create|write|run|re-?run|check|review|read|look|commit
    |take a look|push|merge|open|show|tell|explain|find|investigate|implement|continue|try|test
    |verify|make|move|rename|change|revert|apply|address|analy[sz]e|compare|suggest|list|see|help
    |give|go|propose|research|start|proceed|resolve|build|generate|debug|do|get|refactor|rewrite
    |search|talk|discuss|think|install|convert|translate|optimi[sz]e|bump|split|clean|extract|let"""
_WEEKDAY = "(mon|tues|wednes|thurs|fri|satur|sun)day"

QUESTION = pattern(r"""
    [?？]["')]?$|^(why|how|what|where|which|who|whats|what's)\b(?! (we|i) )
    |^(can|could|would|will|should|shall|is|are|does|did|was|were|has|have|do) (you|we|i|it|there
    |th\w+)\b
    |\b(how \w+ (would|is) it|any ideas)\b|^when (is|are|do|does|did|will|should)\b
    |[吗呢嘛][。!！]?$|为什么|为何|怎么|如何|什么|哪[个里些种]|多少|是不是|能不能|要不要|有没有
    |会不会|可不可以|是否
""")
GUESS = pattern(r"""
    \b(maybe|perhaps|_?probably_?|might|possibly|i guess|my guess|i suspect|i wonder|not sure|i bet
    |what if
    |seems?|looks like|appears|(don't|do not) know|let's try|try(ing)? (using|to see)|see if
    |i figure|thinking (aloud|out loud)|sounds like|could change|considering|thinking (about|of)
    |(haven't|not yet) decided|hypothetically|suppose)\b
    |可能|也许|或许|大概|好像|似乎|我猜|估计|不确定是|试试|试一下|考虑一下|在考虑|还没决定|怀疑
    |应该是
""")
FOR_NOW = pattern(rf"""
    \b(for now|right now|this time|this once|yet|today|tonight|tomorrow|yesterday|temporarily
    |for this (task|pr|commit|run|session|one|change|test)|last (night|weekend|{_WEEKDAY})
    |(i|we) just \w+ed)\b|先|暂时|这次|刚刚|刚才|今天|昨天|明天
""")
TROUBLE = pattern(r"""
    \b(fail(s|ed|ing)?|invalid|unexpected|broken?|crash(es|ed|ing)|hangs?|stuck|bug|wrong|missing
    |still|again
    |not working
    |(doesn't|does not|didn't|don't) (work|show|load|see)|(an|the|this|same) (error|issue|problem)
    |too \w+|blank|empty|down|slow|weird|flaky)\b
    |报错|失败|挂了|崩溃|不行|不对|没有?反应|问题|没办法|看不到|卡住|[不无][开了法]
""")
CHORE = pattern(rf"""
    ^(please |now |also |then |and |just |let's |lets |can you |go ahead and |first,?[ ]
    |i('d like| want| need) to )*({_CHORES})\b
    (?! (not|sure|is|are|runs|uses|goes|must)\b|:)
    |^(?!(keep|use|always|never|in|on|for|at|all|from|if|when|after|before|since|only|\w+ing)\b)
    [a-z]+( up| to)? (the|an?|this|these|it)\b|用.{{1,12}}(写|做|画)一?个
    |^(让|切换?到|[录发做画]一?[个条张]|部署到|安装|新增|生成)
    |^(请|帮|麻烦|把|将|给|删|加[个一上]|添加|写[个一]|更新|实现|优化|重构|创建|运行|继续
    |看一?[下看]|修|跑|检查|解释|说明|整理)|帮我|一下
""")
POINTS = pattern(r"""
    ^(it|this|that|these|those|they|here|there)\b|\b(here|above|below|image)\b|这[个边里]|那[个边]
""")

STANDING_ORDER = pattern(rf"""
    {_OPENING}(always|never|(don't|do not) ever)\b(?! mind| remember(?! to)
    | be | (saw|knew|thought|had|been)\b| \w+([^s\W]s|[^e\W]ed)\b)
    |\b(we|you|should|must|to|i) (always|never) (?!\w+ed\b|said|saw|got|had|knew|know|thought)
    |\b(from (now|here|today) on|(going|moving) forward|in (the )?future,|henceforth|as a rule)\b
    |\b(standing (order|item|rule)|(new|house|golden) rule|(code|coding) standard:|rule:
    |convention:)
    |\b(our|the|another|one) (\w+ )?(rule|convention|policy|standard)( here| we \w+)? is\b
    |以后|今后|从(现在|今天)[起开]|一律|统一|永远|始终|禁止|严禁|千万|每次.*[都要]|之后都|都要|都用
    |务必|这是(规矩|规定|规范|约定)
""")
DECIDED = pattern(r"""
    \b((we|i)('ve| have)? (decided|chose|settled on|agreed|picked|opted|standardi[sz]ed)
    |decision( is|:)
    |(let's|lets|we'll|we will|we're|we are)( now)?( going to)? (use|using|go(ing)? with
    |stick(ing)? (with|to)|switch to|adopt)
    |the way to go|we ended up (going|using)|change of plans?)
    |决定|选定|选了|选用|采用|就用|还是用|定为|就按
""")
CHANGED = pattern(r"""
    \b(we('ve| have|'re| are)?( now)? ((switch|migrat|mov|replac|dropp|ditch|renam|chang|rais|lower
    |bump
    |upgrad|downgrad|increas|reduc|port|adopt|abandon|stopp|extend|shorten|swapp|revert)(ed|ing)
    |rewrote|cut|got rid|went back)
    |(has|have)( been)? (moved|changed|switched|migrated) to|no longer (use|need|support|\w+ \w+ to)
    |we no longer|(use|need)\b.* any ?more|stop using|(is|are) (allowed|forbidden|banned|deprecated)
    |(is|are) (fine|ok) now|we('re| are) (on|using) \S+ now)\b
    |^(?!i |you |it |he |she )(\w+ ){1,3}(moved|switched|migrated) from \S+( \S+)? to\b
    |改用|换用|不再|弃用|放弃|(改[成为到回名]|换[成为到回]|迁移?到|切换到|替换|升级到
    |调整[为到]).*了|已经(迁移|改|换|切换|搬)
    |^[^把将请帮]{2,}(改[成为到]|换成)|现在(允许|用|由|是|部署)
""")
PREFERS = pattern(r"""
    \b((i|we)('d| would)?( really| much| strongly| generally| usually)? (prefer|rather|hate|dislike)
    |(i|we) (don't|do not) like|^prefer|preferred|my preference)\b
    |我们?(比较|更|不)?(喜欢|习惯|偏好|倾向|讨厌)
""")
FORBIDS = pattern(rf"""
    {_OPENING}(don't|dont|do not|stop \w+ing|avoid|no more)\b(?! (worry|forget|know|hesitate|bother
    |see|be afraid))
    |\b(must not|mustn't|should not|shouldn't|should never|let's not|(don't|do not) (want|need)
    |no need)\b
    |不要|不用|不需要|不能|不准|不许|不得|不应该?|(^|[,，])别
""")
OBLIGES = pattern(r"""
    \b(should|must|has to|have to|needs? to|supposed to|requires?d?)\b|必须|应该|需要|要
""")
WANTS = pattern(r"\b(we|i)('d| would)? (\w+ly )?(want|like|need)\b|希望|想要")
WE_SHOULD = pattern(r"\bwe (should|want|could|can|will|do|don't|only|need)\b|\blet'?s\b|我们")
OPINION = pattern(r"\bi (think|feel|believe|recommend|agree)\b|我觉得|我认为")
CONTRAST = pattern(r"\b(instead|rather than|not just|not only)\b|, not\b|\band not\b|而不是|而非")
GENERAL = pattern(r"""
    \b(every|each|all|any|whenever|only|by default|default|everywhere)\b|所有|每|都|默认|预设|只
""")
REASONED = pattern(r"""
    \b(because|since|so that|so we|otherwise|to avoid|to keep|that way)\b|因为|所以|否则|不然|避免
    |以免
""")
INTENDED = pattern(r"""
    \b(on purpose|by design|intentional(ly)?|deliberate(ly)?|convention|standard|policy)\b|故意|刻意
    |规范|约定
""")
REMINDS = pattern(r"""
    ^(please )?(remember( that|:|,| we| to always)|note( that|:)|keep in mind|fyi|for the record
    |as a reminder|reminder:|important:)|\b(i (said|told you)|as i said)\b|记住|再说一遍
    |注意[:：,，]
""")
OBJECTS = pattern(r"^(no|nope|wrong|actually|wait|but|however)\b|^不[,，对是]")
TRAP = pattern(r"""
    \b(careful|watch out|beware|gotcha|otherwise|or else
    |(it|that|this|which) (breaks|wipes|logs|corrupts
    |deletes|crashes|will break)|root cause|turn(s|ed) out|caused by|silently)\b
    |小心|当心|否则|不然|会导致|原来是|根本原因|有坑
""")
# How things stand: `we use X`, `the API listens on Y`.
STATE = pattern(r"""
    ^we('re| are)?( now| only| also| still| currently)* (use|deploy|run|host|store|keep|target
    |support|track
    |build|release|ship|write|hash|manage|follow|publish|pin|test|log|send|serve|cache|require|on
    |hosting|running)\b
    |^(?!(it|this|that|i|you|he|she|they|there|here|my|if|when
    |and)\b)([\w./'-]+ ){1,7}?(now |only |also )?
    (uses?|runs? (on|in|at|every|behind)|listens?|lives? (in|on|at)|depends? on|expires?|owns
    |maintains|targets
    |go(es)? (through|out|in)|deploys|defaults? to|belongs?|requires?|retries|supports|must
    |(is|are) (now |always |only )?(written|hosted|stored|kept|deployed|powered|managed|built|hashed
    |served
    |limited|tracked|reported|exported|signed|encrypted|located|pinned|capped|owned|handled|sent
    |backed up)
    ( up)? (in|on|at|to|by|with|as|for|through|via|from|every|under))\b
    |^(our|all) (\w+ ){1,3}(is|are) \w+ed (to|in|on|at|by|with|as|for)\b
    |^[^,，把请帮]{1,16}?((?<![不没作调引应费信通可好有])(使用|用的是|用(?![户例于来法途量]))|部署在
    |运行在|监听|存放?在|放在|保留|必须|默认|预设|由.+负责|需要支持)
""")
# A setting and its value: `the retry limit is 3`.
SETTING = pattern(r"""
    ^(?!(it|this|that|i|you|he|she|they|there|here|my|if|when|and|what
    |the (result|status|answer|pr|output|error|issue|problem|id|link|value))\b)([\w./'-]+ ){1,7}?
    (is|are|needs?|returns?|should be) (now |only |at (most|least) )?(?-i:\d|[A-Z]|one|two|three
    |[a-z]+[-_/.]\w|/)
    |^(the|our) (default|main|primary|max\w*|min\w*) [\w ]+ is\b
    |^[^,，把请帮这那我]{2,14}(是|为|叫) ?[\da-z]
""")
# A rule as an order: `use X for Y`, `keep the timeout at 30 seconds`.
PRESCRIBES = pattern(r"""
    (^|, |\b(i want|i need|i'd like|i would like) (you|us) to |please |(make sure|remember
    |be sure) (to|you) )
    (use \S+ to (format|lint|manage|bundle|build)
    |use (?!it|th)\S+$|use the (prefix|suffix)
    |use(?! (the|this|that|it|a|an|my)\b) .*\b(for|instead|not|in|when|as)\b
    |keep \w.* (at|under|below|short|small|in)\b
    |(switch|change|set) the default \w+|(indent|prefix|suffix|format|store|name|put
    |write) (all |every |your )?\w+( \w+)?s (with|in|as|next|under)\b|indent\b
    |(start|begin|end) .*\b(names?|them) with\b)
    |\b(all|every) (\w+ ){1,3}(should|must) |\bis (start|end)ing .*names with\b
    |\b(ensure|make sure)( that| to)? (all|every|(you )?always)\b
    |\b(us|includ|add|put|import|writ)(e|ing)? .*\b(to|in|for) (all (of )?(your|our)|your|every
    |each) (\w+ ){0,2}(\w+s|code)\b
    |^(when (\w+ing|you)|whenever|every time|for (every|each|all|\w+ names))\b[^,]*, (please )?(use
    |add|include|put|name|end|start|ensure|make sure)\b
    |\b(ensure|make sure)( that)? you (use|end|start|include)\b
""")
EVERYWHERE = pattern(r"""
    \b(in|for|across|on|to) ((all|every|any)( of)?( my| our| the)? (projects?|repos?
    |repositor(y|ies)|codebases?))\b
    |\b(whatever|no matter (the|which|what)|regardless of( the)?) (project|repo)|^globally\b
    |(所有|任何|每个|全部)的?(项目|专案|仓库)|不管(哪个|什么)(项目|专案)
""")
# Not a statement by itself.
FRAGMENT = pattern(r"""
    ^(i\.e\.|e\.g\.|will |>|instead of [^,]*$|(it|this|that)('s| is) (a |an |mainly |just )
    |these \w+ (are|help)\b)
    |\b(the|an|or|and|of|but)\W*$|\.\.\.$|^[^"]*"\W*$
""")
# What follows explains the statement, so a `might` there does not make it a guess.
EXPLANATION = pattern(
    r"\b(because|since|otherwise|or else|in case)\b|, (it|they) |因为|否则|不然|以免"
)
NARRATES = pattern(r"^(\w+:? )?i (just )?(was|had|ran|got|[a-z]+[^e]ed)\b")
TAKES_BACK = pattern(r"""
    ^(actually,? )?(scratch that|never ?mind|forget (that|it)|on second thoughts?)|^算了
""")

REVIEWS = pattern(r"""
    \b(consider \w+ing|consider whether|this (will|can|could|may) (cause|lead|break|panic|fail
    |result)|you are an?)\b
    |\w\(\)|\bline \d+|^(?-i:([A-Z][a-z]+){3,})[ ]
""")
ROUTINE = pattern(r"""
    \b(prs?|merge|conflicts?|squash|rebase|push(ed)?|readme|docs?|document|plan|first|next|ran
    |tested)\b
""")
REPORTS = pattern(r"""
    \b(i|we|you|it) (\w+ed|ran|got|did|made|saw|see|had|was|were)\b|\b(was|were|i'm|i am)\b
""")
ASSENTS = pattern(r"""
    ^(yes|yeah|yep|yup|ok|okay|sure|fine|agreed?|right|\d\.|[a-d]\.)\W|^(好|对|是的|可以)
""")

# A name from code or a word of the trade: whatever else it is, this is not small talk.
TECHNICAL = pattern(r"""
    \w_|_\w|`|\w\.[a-z]{2,4}\b|(?-i:[a-z][A-Z])|\s['"]\S+['"]
    |\b(commits?|branch(es)?|repo|git|force-push|to (main|master)|merge|api|database|deploy\w*
    |docstrings?|functions?|methods|variables?|modules?|config\w*|server|json|cache|port|lint\w*
    |files?|tests
    |pull requests?|prs?|code|returns|exports|imports|log(s|ging)|ui|cli)\b|代码|提交|分支|接口
    |数据库|部署|测试|文件|文档|配置
""")
CONCLUDES = pattern(r"^(it )?turn(s|ed) out\b|^the root cause (was|is)\b|^原来是|^根本原因是")
# A subject and a verb in the present, as against an order or a heading.
DECLARES = pattern(r"""
    \w \b(is|are|has|have|must|should|can|may|gets?|stays?|comes?|takes?|costs?|lasts?)\b
    |^(the|our|all|every|each) (\w+ ){1,3}\w+s (an?|the|to|in|on|at|with|\d+)\b
    |\d+ times|^每|.(是|为|在|最[多少大小]|至少|不超过|一律|都|每|只|默认|有效期)
""")
ADVISES = pattern(r"""
    \b(you can|you'll|we can|it's (important|crucial|essential)|helps?|allows?|(is|are) (a|an|key)
    |such as
    |(don't|do not) (hesitate|be afraid)|feel free|for example|opportunit\w+|encourage|strive
    |i wanted to|touch base|(isn't|not) just about|familiari[sz]\w+)\b
""")
