"""From a query to the right few memories, or silence."""
