"""One authority for a team: rooms, who may use them, and what they rule. `server/` is its door."""
