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
    """CREATE TABLE jobs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,      -- also the order in which they run
        site TEXT NOT NULL, kind TEXT NOT NULL, arguments TEXT NOT NULL,
        state TEXT NOT NULL,
        has_process INTEGER NOT NULL DEFAULT 0,    -- true for a moment after it is cancelled, too
        fed INTEGER NOT NULL DEFAULT 0,            -- rises whenever it is given more to work on
        stage TEXT, share REAL, left_s REAL, message TEXT
    )""",
    """CREATE TABLE job_files (                    -- those that a browser has promised
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
        path TEXT NOT NULL, kind TEXT NOT NULL, size INTEGER NOT NULL, checksum INTEGER NOT NULL,
        arrived INTEGER NOT NULL DEFAULT 0, refusal TEXT,
        UNIQUE (job, path)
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
