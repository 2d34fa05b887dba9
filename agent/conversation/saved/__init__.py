"""How what the user has saved shows in a conversation. Nothing pending is ever seen here."""
