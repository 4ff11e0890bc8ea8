"""Where a site's Reason goes, in the words of a finding."""

from guard.conventions.catalog import catalog_for
from guard.scan.model import Config, Site


def how_to_give_reason(site: Site, config: Config) -> str:
    """Such as `give it code=`, for a site that can carry a Reason."""
    catalog = catalog_for(config.errors, config.statuses)
    convention = next((each for each in catalog.conventions if each.name == site.convention), None)
    if convention is None:
        return "give it one"
    if convention.keeps:
        return f'put a "code" key in one of {", ".join(convention.keeps)}; other keywords are dropped'
    if convention.body == "keywords":
        return "give it reason= (its `code` is the status)"
    if convention.reason_in_body:
        return 'give its body a "code" key'
    reason = convention.reason
    if site.own_keyword:
        return f"give it {site.own_keyword}="
    if reason and reason.attributes and not reason.is_argument:
        return f"raise a subclass that sets `{reason.attributes[0]}`"
    if reason is None or not reason.is_argument or site.indirect:
        return "give it one"
    if not reason.keywords:
        return f"give it one as argument {(reason.position or 0) + 1}"
    if convention.body == "errors":
        return f"give it {reason.keywords[0]}= (in a dict or list, on an inner error)"
    return f"give it {reason.keywords[0]}="
