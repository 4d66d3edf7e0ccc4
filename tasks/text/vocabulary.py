"""What keyword search has to know of the two languages."""

# Function words carry no subject, and so are no evidence that two texts are related.
_ENGLISH = """
a about above after again all also am an and any anything are aren't as at be because been before
being below between both but by can can't cannot could couldn't did didn't do does doesn't doing
don't down during each else ever few for from further get gets got had hadn't has hasn't have
haven't having he he's her here here's hers herself him himself his how i i'd i'll i'm i've if in
into is isn't it it'll it's its itself just let let's lets may me might more most much must my
myself no nor not now of off ok okay on once only or other our ours ourselves out over own please
really same shall she she's should shouldn't so some something such than thank thanks that that's
the their theirs them themselves then there there's these they they'll they're they've thing things
this those through to too under until up us very was wasn't we we'd we'll we're we've were weren't
what what's when where which while who whom whose why will with won't would wouldn't yeah yes yet
you you'd you'll you're you've your yours yourself
"""

_CHINESE = """
为什么 怎么样 什么 怎么 如何 是不是 能不能 可不可以 有没有 要不要 我们 你们 他们 咱们 这个 那个 这些
那些 这样 那样 这里 那里 哪里 哪个 哪些 一下 一个 一些 一点 可以 已经 还是 或者 但是 因为 所以 如果
然后 就是 应该 时候 现在 帮我 谢谢 好的 的话
"""

# A stemmer misses these, and "why did we choose" is answered by "we chose". Forms that are as
# often another word (left, bit, saw, shot) are not here.
_IRREGULAR = """
become:became begin:began,begun break:broke,broken bring:brought build:built buy:bought
catch:caught child:children choose:chose,chosen come:came deal:dealt draw:drew,drawn
drive:drove,driven eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found
fly:flew,flown forbid:forbade,forbidden forget:forgot,forgotten freeze:froze,frozen
give:gave,given go:went,gone grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held
index:indices keep:kept know:knew,known lead:led learn:learnt lose:lost make:made mean:meant
meet:met override:overrode,overridden overwrite:overwrote,overwritten pay:paid rebuild:rebuilt
rerun:reran rewrite:rewrote,rewritten ride:rode,ridden run:ran say:said see:seen sell:sold
send:sent show:shown shrink:shrank,shrunk sing:sang,sung sit:sat sleep:slept speak:spoke,spoken
spend:spent stand:stood steal:stole,stolen swim:swam take:took,taken teach:taught tell:told
think:thought throw:threw,thrown understand:understood undo:undid,undone wake:woke,woken
wear:wore,worn win:won write:wrote,written
"""

BASE_FORMS = {
    form: base
    for base, forms in (entry.split(":") for entry in _IRREGULAR.split())
    for form in forms.split(",")
}
ENGLISH = frozenset(_ENGLISH.split())
CHINESE = frozenset(_CHINESE.split())
# These also occur inside real words (目的, 存在), so pairs that hold one of them are kept.
CHINESE_PARTICLES = frozenset(
    "的了是在我你他她它们这那吗呢吧啊呀嘛哦和与或也都就还又很把被给让有个要会能不没请着过得地之其么"
)
