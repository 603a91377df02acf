"""Writing XML from dicts. Whatever a user typed stays text."""

import re
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_KML = "http://www.opengis.net/kml/2.2"
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_file(tag: str, content: dict[str, Any]) -> bytes:
    """A dict is an element's children, and its keys with `@` are attributes. A list repeats the element, None leaves
    it out, and all else is its text. A float keeps three decimals."""
    _add(holder := Element("holder"), tag, content)
    indent(holder[0])
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(holder[0], encoding="utf-8") + b"\n"


def kml_file(document: dict[str, Any], **namespaces: str) -> bytes:
    prefixes = {f"@xmlns:{prefix}": uri for prefix, uri in namespaces.items()}
    return xml_file("kml", {**prefixes, "@xmlns": _KML, "Document": document})


def _add(parent: Element, tag: str, content: Any) -> None:
    if isinstance(content, list):
        for each in content:
            _add(parent, tag, each)
    elif isinstance(content, dict):
        attributes = {key[1:]: _text(value) for key, value in content.items() if key[0] == "@" and value is not None}
        element = SubElement(parent, tag, attributes)
        for key, value in content.items():
            if key[0] != "@":
                _add(element, key, value)
    elif content is not None:
        SubElement(parent, tag).text = _text(content)


def _text(value: Any) -> str:
    return _FORBIDDEN.sub(" ", str(round(float(value), 3) + 0.0 if isinstance(value, float) else value))
