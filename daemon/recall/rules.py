"""The standing rules: memories that tell the assistant how to work."""

from ..store import items, recalling
from ..store.database import Connection
from ..store.items import Memory, Scopes


def standing_rules(db: Connection, scopes: Scopes) -> list[Memory]:
    """Those that had to be said most often first."""
    rules = items.load_memories(db, recalling.standing(db, scopes, -1, only_rules=True))
    return sorted(rules, key=lambda rule: -rule.times_said)
