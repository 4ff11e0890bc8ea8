"""The table of English phrases that point to a Reason."""

import re
from dataclasses import replace

from guard.errors import Reason
from guard.fix.model import Clue

DECISIVE, TELLING, VAGUE = Clue("", decisive=True), Clue(""), Clue("", vague=True)
"""How much a phrase weighs: enough alone, enough if the condition agrees, or only a guess."""

_NUMBER = r"(?:\{\}|\d[\d,.]*)"


def _phrase(reason: Reason, weight: Clue, *patterns: str) -> tuple[Clue, re.Pattern[str]]:
    """The patterns match whole words of a message in lower case. `#` is a number or an interpolation."""
    return replace(weight, reason=reason), re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)".replace("#", _NUMBER))


_AT_MOST = (
    r"(?:at most|(?:not?|cannot)(?: \w+){0,3} (?:more than|longer than|exceeds?)|up to|max(?:imum)?(?: of)?|exceeds?)"
)
_AT_LEAST = r"(?:at least|(?:not?|cannot)(?: \w+){0,3} (?:less|fewer|shorter) than|min(?:imum)?(?: of)?)"
_CHARACTERS = r"(?:char(?:acter)?s?|letters|digits)"
_MUST_BE = r"(?:must|should|has to|have to|needs? to)(?: either)? be"
_NOT = r"(?:cannot|(?:must|may|should) not)"
_TYPES = r"(?:list|dict(?:ionary)?|string|str|bool(?:ean)?|array|(?:json )?object|mapping|tuple|instance of)"
_NUMBERS = r"(?:integers?|int|(?:whole )?numbers?|numeric|float|decimal|digits?)"
_FORMATS = (
    r"(?:json|yaml|xml|csv|url|uri|uuid|e-?mail(?: address)?|date(?:time)?|time(?:stamp)?|regex|regular expression|"
    r"(?:ip(?:v[46])?|mac)(?: address)?|phone number|host ?name|domain name|syntax|format|cron\w*|base64|colou?r)"
)
_ENDS_FORMAT = r"(?= ?(?:$|[.:,;!(\"'{-]|(?:format|data|string|value|provided|in|for)\b))"
_ACTIONS = (
    r"(?:activate|add|approve|archive|assign|associate|attach|cancel|change|combine|deactivate|delete|disable|edit|"
    r"enable|(?:un)?lock|mark|merge|modify|move|pass|provide|publish|remove|rename|restart|select|set|specify|undo|"
    r"update|use)"
)
_DONE = r"(?:assigned|attached|cancell?ed|combined|deactivated|disabled|merged|moved|renamed|set|updated|used)"
_GIVEN = r"(?:provided|specified|supplied|given|set|selected|defined|entered|filled(?: in| out)?|present|chosen)"
_GIVE = (
    r"(?:provide|specify|supply|select|enter|choose|fill(?: in| out)?|set|define|upload|give|pick|pass|include either)"
)

PHRASES = (
    _phrase(Reason.CHECKSUM_MISMATCH, DECISIVE, r"(?:checksum|digest|sha\d+|md5)\b.*\b(?:mismatch|not match)"),
    _phrase(
        Reason.TOO_LONG, DECISIVE, rf"too long(?! ago)|{_AT_MOST} # {_CHARACTERS}|# {_CHARACTERS} or (?:less|fewer)"
    ),
    _phrase(Reason.TOO_SHORT, DECISIVE, rf"too short|{_AT_LEAST} # {_CHARACTERS}"),
    _phrase(Reason.TOO_LONG, TELLING, r"max(?:imum)? length|longer than"),
    _phrase(Reason.TOO_SHORT, TELLING, r"min(?:imum)? length|shorter than"),
    _phrase(Reason.TOO_LARGE, DECISIVE, r"(?:file|upload|image|payload|attachment|body)\b.*\btoo (?:large|big)"),
    _phrase(
        Reason.TOO_LARGE,
        TELLING,
        r"file\b.*\b(?:larger|bigger) than|file ?size|(?:max(?:imum)?|upload) size|size limit|# ?[kmg]i?b|# bytes",
    ),
    _phrase(Reason.TOO_MANY, DECISIVE, r"too many(?! (?:requests|attempts|failed|login))"),
    _phrase(Reason.TOO_FEW, DECISIVE, r"too few"),
    _phrase(
        Reason.NOT_POSITIVE,
        DECISIVE,
        rf"{_MUST_BE} (?:an? |strictly )?(?:positive|(?:greater|more|larger) than (?:0|zero)(?!\.\d))",
    ),
    _phrase(Reason.BELOW_MIN, DECISIVE, rf"{_NOT} be (?:a )?negative|{_MUST_BE} (?:a )?non-?negative"),
    _phrase(Reason.UPPERCASE, DECISIVE, rf"{_MUST_BE} (?:all |in )?lower[- ]?case"),
    _phrase(
        Reason.DUPLICATE,
        DECISIVE,
        rf"already (?:exists?|(?:been )?(?:taken|registered|in use|used))|{_MUST_BE} unique|not unique",
        r"(?<!to )(?<!not )duplicated?|(?:no|contains?|has|have) duplicates|(?:is|was) taken|more than once",
    ),
    _phrase(Reason.DUPLICATE, DECISIVE, r"there(?: is|'s) already (?:an?|another)|(?:is|are) already a member"),
    _phrase(Reason.DUPLICATE, TELLING, r"already|duplicates|unique|twice|multiple times|repeated"),
    _phrase(
        Reason.INVALID_CHARSET,
        DECISIVE,
        r"characters? (?:that|which) (?:is|are) not allowed|only alphanumeric",
        r"(?:invalid|illegal|forbidden|unsupported|disallowed) characters?",
        rf"(?:only contain|contain only|consist only of) (?:\w+ ){{0,2}}(?:{_CHARACTERS}|alphanumerics?|numbers)",
    ),
    _phrase(
        Reason.INVALID_CHARSET,
        TELLING,
        rf"{_NOT} (?:contain|include) (?:\w+ )?(?:characters?|spaces?|whitespace|slash(?:es)?|commas?)",
        r"special characters|alphanumeric|ascii",
    ),
    _phrase(
        Reason.MISMATCH,
        DECISIVE,
        r"(?:passwords?|addresses|e-?mails|fields|values) (?:do|did|does) not match",
        r"(?:must|should) (?:be (?:in|on|of|from|part of)|belong to|have|use|be assigned to) the same|mismatch",
    ),
    _phrase(
        Reason.MISMATCH,
        DECISIVE,
        r"(?:incorrect|wrong) password|password (?:is )?(?:incorrect|not correct)",
        r"must be in (?:the )?same",
    ),
    _phrase(Reason.INVALID_FORMAT, TELLING, rf"^invalid (?:\w+ )?{_FORMATS}(?=.*\bmissing\b)"),
    _phrase(Reason.INVALID_FORMAT, TELLING, r"match (?:\w+ ){0,2}(?:pattern|regex|format|regular expression)"),
    _phrase(
        Reason.MISMATCH,
        TELLING,
        r"(?:not|must|should) (?:match|belong|equal|correspond)|be the same as",
        r"must be (?:the same|equal|identical)|belongs to (?:a different|another)|incompatible",
        r"(?:incorrect|wrong) password|password\b.*\b(?:incorrect|not correct|wrong)",
    ),
    _phrase(
        Reason.NOT_ALLOWED,
        DECISIVE,
        r"mutually exclusive|not both|cannot (?:\w+ ){1,3}both|only one of",
        rf"{_NOT} (?:\w+ ){{1,6}}(?:itself|yourself|(?:its|your) own|together|simultaneously|at (?:the )?same time)",
        r"(?:do|does) not have (?:\w+ ){0,3}permissions?|permission denied",
        r"you are not (?:allowed|permitted|authori[sz]ed)",
        r"cannot be (?:changed|modified|edited|deleted|removed)|(?:is|are) (?:prohibited|forbidden|reserved)",
    ),
    _phrase(
        Reason.INVALID_TYPE,
        DECISIVE,
        rf"(?:{_MUST_BE}|expected|is not) (?:an? |of type )?{_TYPES}(?! (?:of|with|that))",
    ),
    _phrase(
        Reason.INVALID_TYPE,
        TELLING,
        rf"(?:{_MUST_BE}|expected|is not) (?:an? |of type )?(?:valid )?(?:{_TYPES}|{_NUMBERS})",
    ),
    _phrase(
        Reason.INVALID_FORMAT,
        DECISIVE,
        rf"(?:invalid|malformed|not (?:a |an )?valid|(?:enter|be|provide) (?:a )?valid) {_FORMATS}{_ENDS_FORMAT}",
        rf"syntax error|{_MUST_BE} (?:\w+ )?(?:in|of) (?:the )?(?:following )?form(?:at)?(?! of)|malformed",
    ),
    _phrase(
        Reason.UNKNOWN_VALUE,
        DECISIVE,
        rf"{_MUST_BE} one of|not one of|(?:not a |in)valid (?:choice|option)",
        r"(?:(?:does|do) not exists?|(?:could |can)?not (?:be )?found)(?=\W*$|\.)|no such",
    ),
    _phrase(
        Reason.UNKNOWN_VALUE,
        TELLING,
        r"(?:does|do) not exist|not (?:be )?found|no such|unknown(?! error)|unrecogni[sz]ed",
        r"(?:cannot|could not|unable to) (?:find|locate)|unsupported",
        r"not (?:been )?(?:registered|recogni[sz]ed)|no (?:\w+ ){1,7}(?:found|exists?|matching)",
    ),
    _phrase(
        Reason.REQUIRED,
        DECISIVE,
        r"(?:is|are) (?:a )?(?:required|mandatory)(?! to)|required (?:field|parameter|argument)s?",
        rf"{_NOT} be (?:left )?(?:empty|blank|null|none)|missing required",
        r"must be (?:provided|specified|supplied|selected)(?! (?:as|in|to|with|between|using|by|before|after|only))",
        r"^(?:\S+ )?required\W*$",
    ),
    _phrase(
        Reason.REQUIRED,
        TELLING,
        rf"(?<!not )require[ds]?|missing|mandatory|{_MUST_BE} {_GIVEN}",
        rf"(?:must|please|need to|have to) {_GIVE}(?! (?:a |an )?(?:valid|different|another|correct))",
        rf"^{_GIVE} (?!a valid)\w+|at least one|(?:no (?:\S+ ){{1,3}}|not (?:been )?){_GIVEN}|is empty",
        r"must have an?",
    ),
    _phrase(
        Reason.TOO_MANY,
        TELLING,
        r"(?:more than|at most|up to|maximum of) (?:#|one) [a-z]+|maximum (?:number|amount of allowed)",
    ),
    _phrase(Reason.TOO_FEW, TELLING, r"at least (?:#|two) [a-z]+|not enough"),
    _phrase(
        Reason.EXCEEDS_MAX,
        TELLING,
        rf"{_AT_MOST}|too (?:high|large|big)|{_NOT} be (?:greater|larger|higher)",
        rf"{_MUST_BE} (?:less|lower|smaller|before|earlier)|{_NOT} be (?:after|later)|{_NOT} .*\bfuture",
    ),
    _phrase(
        Reason.BELOW_MIN,
        TELLING,
        rf"{_AT_LEAST}|too (?:low|small)|{_NOT} be (?:lower|smaller)|negative",
        rf"{_MUST_BE} (?:greater|higher|larger|after|later|in the future)",
        rf"{_NOT} be (?:before|earlier)|{_NOT} .*\bpast",
    ),
    _phrase(
        Reason.INVALID_FORMAT,
        TELLING,
        r"format(?:ted)?|pars(?:e|ed|ing)|syntax|decode|must (?:start|begin|end) with|enter a valid",
    ),
    _phrase(Reason.NOT_ALLOWED, TELLING, r"permissions? (?:to|for|violation)|not authori[sz]ed"),
    _phrase(
        Reason.NOT_ALLOWED,
        VAGUE,
        rf"not (?:supported|available|enabled|applicable)|{_NOT}|(?:can|may) only",
        r"only (?:\S+ ){1,6}(?:can|may|allowed|supported)|disabled|disallowed",
        r"(?:does|do) not (?:support|allow)",
    ),
)
"""In order of precedence: the first that matches is the message's best guess."""

REFUSAL = _phrase(
    Reason.NOT_ALLOWED,
    DECISIVE,
    r"not (?:allowed|permitted)|(?:is|are) not enabled|(?:does|do) not allow",
    rf"{_NOT} (?:{_ACTIONS}|be {_DONE})",
)
"""Any fault can be worded so ("you cannot add more than 5"), so it counts only where nothing else is said."""
