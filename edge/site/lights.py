"""The files of a site's own lights: intensity diagrams and spectra."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from edge.site.folder import Site
from processing.errors import OverflightError
from processing.files import stamp, whole_file
from processing.infrared.ies import parse_ies
from processing.infrared.lamps import DIAGRAMS, SPECTRA, read_spectrum

MOST_LIGHT_FILES = 200


def lights_of(site: Site) -> dict[str, list[str]]:
    """The names that a placing may give."""
    own = [path.name for path in light_files(site)]
    pairs = ("diagrams", DIAGRAMS, ".ies"), ("spectra", SPECTRA, ".csv")
    return {key: [*ours, *(name for name in own if name.lower().endswith(suffix))] for key, ours, suffix in pairs}


def add_light(site: Site, called: str, data: bytes) -> str:
    """An IES file, or a CSV of a spectrum. It is kept only if it can be read. Returns the name that it is kept by."""
    stem, suffix = (
        re.sub(r"[^\w .-]+", "_", Path(called).stem).strip(" ._")[:60] or "light",
        Path(called).suffix.lower(),
    )
    if suffix not in (".ies", ".csv"):
        raise OverflightError("Give an .ies file for a light's diagram, or a .csv of um and power for its spectrum.")
    if suffix == ".ies":
        parse_ies(data, stem + suffix)
    else:
        with TemporaryDirectory() as folder:
            (path := Path(folder) / (stem + suffix)).write_bytes(data)
            try:
                read_spectrum(path)
            except OverflightError as error:
                raise OverflightError(str(error).replace(f"{folder}/", "")) from error
    if len({*light_files(site), site.lights / (stem + suffix)}) > MOST_LIGHT_FILES:
        raise OverflightError(f"A site holds {MOST_LIGHT_FILES} lights' files at most. Remove some from {site.lights}.")
    with whole_file(site.lights / (stem + suffix)) as stream:
        stream.write(data)
    return stem + suffix


def version_of_lights(site: Site) -> str:
    return repr([stamp(path) for path in light_files(site)])


def light_files(site: Site) -> list[Path]:
    return sorted(path for path in site.lights.glob("[!.]*") if path.suffix.lower() in (".ies", ".csv"))
