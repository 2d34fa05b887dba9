"""The memory file: SQLite, erased down to its bytes."""
