"""An XMP packet as flat `schema:Name` properties, whether they were written as attributes or as elements."""

import math
from fractions import Fraction

from defusedxml import DefusedXmlException, ElementTree

# Makers spell one schema's URI in several ways. The first fragment that the URI contains names the schema.
_SCHEMAS = (("drone-dji", "dji"), ("drone-parrot", "parrot"), ("camera", "camera"), ("pix4d", "camera"),
            ("sensefly", "sensefly"))  # fmt: skip
_FIRST_ITEM = "*/{http://www.w3.org/1999/02/22-rdf-syntax-ns#}li"
"""Of an array, which is what `Camera:BandName` is."""


class Xmp:
    def __init__(self, packet: bytes | None) -> None:
        self._values: dict[str, str] = {}
        self.damaged = False
        if not packet:
            return
        try:
            root = ElementTree.fromstring(packet.strip(b"\0 \r\n\t"))
        except (ElementTree.ParseError, DefusedXmlException, LookupError, ValueError):
            self.damaged = True
            return
        for element in root.iter():
            text = element.findtext(_FIRST_ITEM) or element.text or ""
            for name, value in [(element.tag, text), *element.attrib.items()]:
                uri, _, local = name.rpartition("}")
                schema = next((schema for fragment, schema in _SCHEMAS if fragment in uri.lower()), None)
                if schema and value.strip():
                    self._values[f"{schema}:{local}"] = value.strip()

    def text(self, name: str) -> str:
        return self._values.get(name, "")

    def number(self, *names: str) -> float | None:
        """The first of these properties that holds a decimal or a fraction."""
        for name in names:
            text = self.text(name)
            try:
                value = float(Fraction(text) if "/" in text else text)
            except (ValueError, ZeroDivisionError, OverflowError):
                continue
            if math.isfinite(value):
                return value
        return None
