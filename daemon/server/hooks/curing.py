"""What a conversation is given beside a failed command."""

from ...recall import cures
from ...recall.block import compose
from ...recall.conversation import Conversation
from ...recall.hits import Hit
from ...store import items
from ..app import App
from ..injecting import Injection, asker_at, log_injection
from .events import HookEvent
from .failures import Failure


def inject_cures(app: App, event: HookEvent, failure: Failure) -> Injection:
    # A sub-agent has not seen what its conversation was told, nor the other way round.
    asker = asker_at(app, event.cwd, event.session, repeat=event.in_subagent, typed=False)
    if asker is None:
        return Injection()
    app.deferred.settle()
    with app.database.read() as db:
        conversation = Conversation(db, asker)
        found = items.load_memories(db, cures.for_failure(db, conversation.scopes, *failure))
    wanted = [
        one
        for one in found
        if conversation.may_see(one)
        and conversation.is_current(one)
        and (conversation.lacks(one) or conversation.has_part_of(one))
        and not one.is_dismissed
    ]
    text, shown = compose(wanted, app.settings.config.max_tokens)
    hits = list(map(Hit, shown))
    if event.session and not event.in_subagent:
        log_injection(app, event.session, {"failure": hits})
    return Injection(text, hits)
