"""PropBank's frame files, which say what each roleset and each of its roles means."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple
from xml.etree import ElementTree

from allennlp.common.file_utils import cached_path

from srl_tc.files.errors import error_at
from srl_tc.files.paths import local_path

NUMBERED_ROLES = 6


class Roleset(NamedTuple):
    """One sense of a predicate, such as `sell.01`.

    `roles` maps `ARG2` to its meaning and its function tag, as in `("buyer", "GOL")`. `aliases`
    are pairs such as `("sale", "n")`. `releases` counts the releases of PropBank that have it: the
    older a roleset, the commoner it tends to be. `framenet` has the frames that it is linked to,
    and how many of its roles are linked to each.
    """

    sense: str
    meaning: str
    roles: dict[str, tuple[str, str]]
    aliases: list[tuple[str, str]]
    releases: int
    framenet: Mapping[str, int] = MappingProxyType({})


def read_rolesets(frame_files: str) -> Iterator[Roleset]:
    """Reads a folder or an archive. Example sentences are left out, since some are in test sets."""
    folder = Path(cached_path(local_path(frame_files), extract_archive=True))
    files = sorted(folder.rglob("*.xml"))
    if not files:
        raise error_at(frame_files, None, "found no PropBank frame files (*.xml)")
    for file in files:
        try:
            yield from map(_parse, ElementTree.parse(file).iter("roleset"))
        except ElementTree.ParseError as error:
            raise error_at(file, error.position[0], f"malformed XML: {error.msg}") from None


def _parse(roleset: ElementTree.Element) -> Roleset:
    roles = {
        f"ARG{role.get('n')}": (_tidy(role.get("descr")), _tidy(role.get("f")).upper())
        for role in roleset.iter("role")
        if role.get("n", "").isdigit()
    }
    aliases = [
        (_tidy(alias.text).replace(" ", "_"), alias.get("pos", ""))
        for alias in roleset.iter("alias")
        if _tidy(alias.text)
    ]
    releases = sum(
        usage.get("resource") == "PropBank" and usage.get("inuse") == "+"
        for usage in roleset.iter("usage")
    )
    links = (link for link in roleset.iter("lexlink") if link.get("resource") == "FrameNet")
    of_roles = Counter(link.get("class") for link in roleset.iter("rolelink"))
    framenet = {link.attrib["class"]: of_roles[link.get("class")] for link in links}
    meaning = _tidy(roleset.get("name"))
    return Roleset(roleset.attrib["id"], meaning, roles, aliases, releases, framenet)


def _tidy(text: str | None) -> str:
    return re.sub(r"\s+", " ", text or "").strip()
