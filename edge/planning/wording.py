"""The planner's longer messages in a phone's few words. The map shows the places that they spell out."""

import re

_BRIEF = {
    r"The corner at .* is ([\d,]+) m from .* the range is ([\d,]+) m\..*": (
        r"A corner is \1 m from home, and the range is \2 m. Move home nearer, or draw a smaller area."
    ),
    r"(The area|A no-fly zone) has an outline.* crosses itself .*": r"\1 crosses itself. Drag a corner to untangle it.",
    r"(The area|A no-fly zone) has an outline.* (one line|corners that an area needs).*": (
        r"\1 encloses nothing. Drag its corners apart."
    ),
    r"Home is in a no-fly zone .* Move home (\S+) m clear\.": r"Home is too near a no-fly zone. Drag it \1 m clear.",
    r"Up to \S+ m2 of the area \((\S+)\) does not get the overlap.*": r"\1 of the area is not covered.",
    r"It flies as low as (\d+) m, and without a DEM.*": r"Only \1 m over unknown ground. Check for hills and masts.",
    r"The autopilot's own return is a straight line, and may cross .*": "An emergency return may cross a no-fly zone.",
    r"The autopilot's own return does not follow .* up to (\d+) m.*": (
        r"An emergency return may be \1 m above the ground, over the ceiling."
    ),
    r"This flight only circles.*": "Only an orbit round one building. Any change here plans the whole survey again.",
    r"This flight fills only the map's gaps.*": "Only the map's gaps. Any change here plans the whole survey again.",
    r"The high pass is left out.*": "No high pass: the map pass is about as high.",
    r"The \.kmz is for DJI Pilot 2.*": "DJI Pilot 2 may not fly this aircraft or camera. Check the route there.",
    r"Sortie \d+: on the way to item \d+ it passes .* what is mapped .* Plan again (\d+) m higher.*": (
        r"The flight comes too near the ground. Fly \1 m higher, or load a DEM that covers all of it."
    ),
}
_SHOWN_OTHERWISE = "No home was given", "There is no DEM"


def briefly(message: str) -> str:
    for pattern, brief in _BRIEF.items():
        if found := re.fullmatch(pattern, message):
            return found.expand(brief)
    return message


def worth_saying(warning: str) -> bool:
    return not warning.startswith(_SHOWN_OTHERWISE)
