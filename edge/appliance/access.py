"""Who may look and who may act: access codes, and the devices that joined with them."""

import hashlib
import hmac
import secrets
import threading
import time
from collections import deque
from dataclasses import dataclass
from typing import Literal, get_args
from urllib.parse import quote

from edge.appliance.folder import Appliance
from processing.errors import OverflightError

Role = Literal["viewer", "operator"]
_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_MISREAD = str.maketrans("OIL", "011", " -")
_LENGTH = 8
_MOST_MEMBERS = 500
_GUESSES_EACH, _GUESSES_IN_ALL, _WINDOW_S = 5, 60, 60.0


class TooManyGuesses(OverflightError):
    pass


@dataclass(frozen=True)
class Member:
    name: str
    role: Role


THIS_COMPUTER = Member("This computer", "operator")


def codes(appliance: Appliance) -> dict[Role, tuple[str, int]]:
    """Each role's code, and how many devices have joined with it."""
    with appliance.writing() as db:
        for role in set(get_args(Role)) - {role for (role,) in db.execute("SELECT role FROM codes")}:
            db.execute("INSERT INTO codes VALUES (?, ?)", [_new_code(), role])
        rows = db.execute("SELECT role, code, COUNT(id) FROM codes LEFT JOIN members USING (code) GROUP BY code")
        return {role: (f"{code[:4]}-{code[4:]}", devices) for role, code, devices in rows}


def revoke(appliance: Appliance, role: Role, spared_token: str = "") -> None:
    """Gives the role a new code, and shuts out every device that joined with the old one, but for that token's."""
    with appliance.writing() as db:
        db.execute("INSERT INTO codes VALUES (?, ?)", [code := _new_code(), role])
        db.execute(
            "UPDATE members SET code = ? WHERE token_sha256 = ? AND code IN (SELECT code FROM codes WHERE role = ?)",
            [code, _digest(spared_token), role],
        )
        db.execute("DELETE FROM codes WHERE role = ? AND code != ?", [role, code])


def member_of(appliance: Appliance, token: str) -> Member | None:
    query = "SELECT id, role FROM members JOIN codes USING (code) WHERE token_sha256 = ?"
    with appliance.reading() as db:
        rows = db.execute(query, [_digest(token)]).fetchall()
    return Member(f"Device {rows[0][0]}", rows[0][1]) if rows else None


def source_key(appliance: Appliance, site_id: str) -> str:
    """It opens one site's orthophoto, until the viewers' code is revoked. The code cannot be worked out from it."""
    with appliance.reading() as db:
        row = db.execute("SELECT code FROM codes WHERE role = 'viewer'").fetchone()
    if not row:
        codes(appliance)
        return source_key(appliance, site_id)
    if not appliance.setting("source_secret"):
        with appliance.writing() as db:
            db.execute("INSERT OR IGNORE INTO settings VALUES ('source_secret', ?)", [f'"{secrets.token_hex()}"'])
    text = f"{row[0]}/{site_id}".encode(errors="replace")
    return hmac.digest(appliance.setting("source_secret").encode(), text, "sha256").hex()[:32]


def source_url(appliance: Appliance, server: str, site_id: str) -> str:
    return f"{server.rstrip('/')}/sources/{quote(site_id)}/{source_key(appliance, site_id)}/{{z}}/{{x}}/{{y}}"


class Door:
    """Trades a code for a token, and slows down whoever guesses."""

    def __init__(self, appliance: Appliance) -> None:
        self._appliance, self._lock = appliance, threading.Lock()
        self._wrong: deque[tuple[float, str]] = deque()

    def join(self, code: str, address: str) -> str:
        with self._lock:
            while self._wrong and time.monotonic() - self._wrong[0][0] > _WINDOW_S:
                self._wrong.popleft()
            own = sum(guesser == address for _, guesser in self._wrong)
            if own >= _GUESSES_EACH or len(self._wrong) >= _GUESSES_IN_ALL:
                raise TooManyGuesses("Too many wrong codes. Wait a minute, and try again.")
            code, token = code.strip().upper().translate(_MISREAD), secrets.token_urlsafe(32)
            with self._appliance.writing() as db:
                if not db.execute("SELECT 1 FROM codes WHERE code = ?", [code]).fetchone():
                    self._wrong.append((time.monotonic(), address))
                    raise OverflightError("That code is wrong, or has been revoked. Ask an operator to show it.")
                if db.execute("SELECT COUNT(*) FROM members WHERE code = ?", [code]).fetchone()[0] >= _MOST_MEMBERS:
                    raise OverflightError(
                        f"{_MOST_MEMBERS} devices have used this code. Ask an operator for a new one."
                    )
                db.execute("INSERT INTO members (token_sha256, code) VALUES (?, ?)", [_digest(token), code])
        return token


def _new_code() -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(_LENGTH))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
