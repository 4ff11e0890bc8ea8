"""Errors whose Reason is the key of a translation, as in Home Assistant."""

from __future__ import annotations

import json
from pathlib import Path

from guard.conventions import Slot
from guard.fix.model import Edit, Rewrite, Unfixable
from guard.fix.rewrite.arguments import filled
from guard.fix.rewrite.request import Request
from guard.fix.signatures import reason_slot

_TRANSLATED = "users see the translation of this key in place of the message"


def in_home_assistant(request: Request) -> Rewrite:
    """Home Assistant wants a domain beside the key, no message beside either, and the key in `strings.json`."""
    call = request.call
    if call.site.indirect:
        return Rewrite(filled(request, reason_slot(call)), _TRANSLATED)
    if not call.node.is_global("DOMAIN") or len(call.arguments) != 1 or call.message is None:
        raise Unfixable("it needs translation_domain= and translation_key= in place of its message; write them by hand")
    translation = _translation(request)
    if translation is None:
        entry = json.dumps({request.code: {"message": call.site.text}})[1:-1]
        raise Unfixable(f'its message has to move to strings.json first: add {entry} under "exceptions"')
    if "{" in translation:
        raise Unfixable("its translation has placeholders; give it translation_placeholders= by hand")
    arguments = f"translation_domain=DOMAIN, translation_key={request.reason}"
    return Rewrite([Edit(call.message.start, call.message.end, arguments)], _TRANSLATED)


def in_voluptuous(request: Request) -> Rewrite:
    call = request.call
    lineage = call.callee.lineage() if call.callee else []
    if any(base.qualified_name.startswith("voluptuous.") for base in lineage):
        raise Unfixable("voluptuous takes no translation_key; import the error from probatio")
    return Rewrite(
        filled(request, reason_slot(call) if call.site.indirect else Slot(("translation_key",))), _TRANSLATED
    )


def _translation(request: Request) -> str | None:
    """The message for the Reason in the nearest `strings.json` above the site."""
    root = Path(request.surroundings.inspector.tree.root)
    for folder in Path(request.call.site.path).parents:
        try:
            return str(json.loads((root / folder / "strings.json").read_bytes())["exceptions"][request.code]["message"])
        except FileNotFoundError:
            continue
        except (OSError, ValueError, LookupError, TypeError):
            return None
    return None
