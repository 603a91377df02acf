"""appliance.db. A released migration is never edited: a change of format is a new one."""

from sqlite_utils import Database, Migrations

migrations = Migrations("appliance")

_FIRST_TABLES = (
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE codes (code TEXT PRIMARY KEY, role TEXT NOT NULL)",
    """CREATE TABLE members (
        id INTEGER PRIMARY KEY AUTOINCREMENT,      -- never reused, for the log names it
        token_sha256 TEXT NOT NULL UNIQUE,
        code TEXT NOT NULL REFERENCES codes ON DELETE CASCADE
    )""",
    """CREATE TABLE commands (
        id INTEGER PRIMARY KEY,
        time TEXT NOT NULL, member TEXT NOT NULL, site TEXT, command TEXT NOT NULL, outcome TEXT NOT NULL
    )""",
)


@migrations()
def first_tables(db: Database) -> None:
    for statement in _FIRST_TABLES:
        db.execute(statement)
