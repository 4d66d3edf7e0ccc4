"""What the assistant did: failures and their cures, commits, and where the work stands."""
