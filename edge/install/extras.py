"""The files of the optional hotspot and HTTPS."""

import re
import secrets
import uuid
from pathlib import Path

from edge.appliance.network import own_names
from edge.settings import Settings
from processing.errors import OverflightError

HOTSPOT_ADDRESS = "10.42.0.1"
CADDYFILE = Path("/etc/overflight/Caddyfile")
CADDY_OVERRIDE = f"""[Service]
ExecStart=
ExecStart=/usr/bin/caddy run --config {CADDYFILE}
ExecReload=
"""
_AUTHORITY = "/var/lib/caddy/.local/share/caddy/pki/authorities/local"


def hotspot_password(profile: str) -> str:
    """That of an earlier profile, so that phones stay joined, or a new one."""
    found = re.search(r"^psk=(.+)$", profile, re.MULTILINE)
    return found[1] if found else "".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(12))


def hotspot_profile(name: str, password: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]([A-Za-z0-9 _-]{0,30}[A-Za-z0-9])?", name):
        raise OverflightError("Give the hotspot a name of up to 32 letters and digits, with spaces or hyphens between.")
    return f"""[connection]
id=overflight
uuid={uuid.uuid5(uuid.NAMESPACE_DNS, "hotspot.overflight.invalid")}
type=wifi
autoconnect-priority=100

[wifi]
mode=ap
band=bg
ssid={name}

[wifi-security]
key-mgmt=wpa-psk
proto=rsn
psk={password}

[ipv4]
method=shared
address1={HOTSPOT_ADDRESS}/24

[ipv6]
method=disabled
"""


def caddyfile(settings: Settings) -> str:
    """A browser names no host when it is given an address, so those get the hotspot's certificate."""
    names = sorted({HOTSPOT_ADDRESS, *(name for name in own_names() if name.endswith(".local")), *settings.names})
    host = (
        "127.0.0.1"
        if settings.host.is_unspecified
        else f"[{settings.host}]"
        if settings.host.version == 6
        else settings.host
    )
    return f"""{{
	admin off
	skip_install_trust
	auto_https disable_redirects
	default_sni {HOTSPOT_ADDRESS}
}}

{", ".join(f"https://{name}" for name in names)} {{
	tls internal
	reverse_proxy {host}:{settings.port}
}}

http:// {{
	handle /overflight.crt {{
		root * {_AUTHORITY}
		rewrite * /root.crt
		header Content-Type application/x-x509-ca-cert
		file_server
	}}
	handle {{
		redir https://{{host}}{{uri}}
	}}
}}
"""
