"""Where a site's Reason goes, in the words of a finding."""

from guard.scan.ecosystems import KINDS
from guard.scan.model import Config, Site

_KINDS = {kind.name: kind for kind in KINDS}


def how_to_give_reason(site: Site, config: Config) -> str:
    """Such as `give it code=`, for a site that can carry a Reason."""
    kind = _KINDS.get(site.kind)
    if kind and kind.keywords_in_body:
        return "give it reason= (its `code` is the status)"
    if kind and kind.in_body:
        return 'give its body a "code" key'
    if kind and kind.placeholder:
        return f'replace the placeholder "{kind.placeholder}"'
    if site.indirect:
        return "give it one"
    if kind and kind.reason and kind.text_only:
        return f"give it {kind.reason.keywords[0]}= (in a dict or list, on an inner error)"
    if kind and kind.reason:
        return f"give it {kind.reason.keywords[0]}="
    for error in config.errors:
        if error.name.endswith(f".{site.error}") and error.keyword:
            return f"give it {error.keyword}="
        if error.name.endswith(f".{site.error}") and error.position is not None:
            return f"give it one as argument {error.position + 1}"
    return "give it one"
