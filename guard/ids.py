"""A name for each site that outlasts other edits, unlike its line.

An id is made from the site's file, function, condition, field and text. Sites that agree in all five are told apart by
their order. Giving a site a code leaves its id as it is, unless that rewords its message.
"""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b

from guard.failure import Fault, refuse
from guard.scan.model import Site

_ID = re.compile(r"site-[0-9a-f]{12}")


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


def ids_of(sites: Iterable[Site]) -> dict[Site, str]:
    """The id of each site. Give all the sites of each file, in order and whatever their verdict, as a scan does."""
    ids = {}
    seen: Counter[tuple[str | None, ...]] = Counter()
    for site in sites:
        identity = (site.path, site.scope, site.condition, site.field, site.text)
        digest = blake2b(ascii((identity, seen[identity])).encode(), digest_size=6)
        seen[identity] += 1
        ids[site] = f"site-{digest.hexdigest()}"
    return ids


def sites_with(wanted: Iterable[str], sites: Iterable[Site]) -> list[Site]:
    """The site that has each of some ids. An id that no site has is refused."""
    by_id = {id_: site for site, id_ in ids_of(sites).items()}
    found = []
    for id_ in wanted:
        if id_ not in by_id:
            raise refuse(id_, Fault.UNKNOWN_ID)
        found.append(by_id[id_])
    return found
