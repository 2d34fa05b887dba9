"""A PostgreSQL database, which several servers can share."""
