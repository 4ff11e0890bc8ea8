"""The table of English phrases that point to a Reason."""

import re
from dataclasses import dataclass

from guard.errors import Reason
from guard.fix.suggest.clues import DECISIVE, TELLING, VAGUE, Clue, Weight

_NUMBER = r"(?:\{\}|\d[\d,.]*)"


@dataclass(frozen=True)
class Phrase:
    clue: Clue
    pattern: re.Pattern[str]
    takes_its_words: bool


def _phrase(reason: Reason, weight: Weight, *patterns: str, takes_its_words: bool = False) -> Phrase:
    """The patterns match whole words of a message in lower case, without quotes. `#` is a number or an interpolation.

    With `takes_its_words`, the phrases further down do not see what it matched.
    """
    pattern = rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)".replace("#", _NUMBER)
    return Phrase(Clue(reason, weight), re.compile(pattern), takes_its_words)


_AT_MOST = (
    r"(?:at most|(?:not?|cannot)(?: \w+){0,3} (?:more than|longer than|exceeds?)|up to|max(?:imum)?(?: of)?|exceeds?)"
)
_AT_LEAST = r"(?:at least|(?:not?|cannot)(?: \w+){0,3} (?:less|fewer|shorter) than|min(?:imum)?(?: of)?)"
_CHARACTERS = r"(?:char(?:acter)?s?|letters|digits)"
_MUST = r"(?:must|should|has to|have to|needs? to)"
_MUST_BE = rf"{_MUST}(?: either)? be(?: either)?"
_NOT = r"(?:cannot|(?:must|may|should) not)"
_END = r"(?= ?(?:$|[.:,;!(-]))"
_TYPES = r"(?:list|dict(?:ionary)?|string|str|bool(?:ean)?|(?:json )?(?:array|object)|mapping|tuple|instance of)"
_NUMBERS = r"(?:integers?|int|(?:whole )?numbers?|numeric|float|decimal|digits?)"
_FORMATS = (
    r"(?:json|yaml|toml|xml|csv|url|uri|uuid|e-?mail(?: address)?|date(?:time)?|time(?:stamp)?|regex|"
    r"regular expression|(?:ip(?:v[46])?|mac)(?: address)?|phone number|host ?name|domain name|syntax|format|cron\w*|"
    r"base64|colou?r)"
)
_AFTER_FORMAT = r"(?= ?(?:$|[.:,;!({-]|(?:format|data|string|value|provided|in|for|payload|body|expression|pattern)\b))"
_ACTIONS = (
    r"(?:activate|add|approve|archive|assign|associate|attach|cancel|change|deactivate|delete|disable|edit|"
    r"enable|(?:un)?lock|mark|merge|modify|move|pass|provide|publish|remove|rename|restart|select|set|specify|undo|"
    r"update|use)"
)
_DONE = (
    r"(?:assigned|attached|cancell?ed|changed|deactivated|deleted|disabled|edited|merged|modified|moved|removed|"
    r"renamed|set|updated|used)"
)
_GIVEN = r"(?:provided|specified|supplied|given|set|selected|defined|entered|filled(?: in| out)?|present|chosen|passed)"
_GIVE = (
    r"(?:provide|specify|supply|select|enter|choose|fill(?: in| out)?|set|define|submit|upload|give|pick|pass|include)"
)
STATES = (
    r"(?:accepted|active|approved|archived|cancell?ed|closed|completed?|confirmed|deleted|ended|"
    r"expired|finali[sz]ed|finished|in progress|inactive|locked|paid|paused|processed|published|redeemed|refunded|"
    r"draft|pending|validated|frozen|obsolete|posted|released|rejected|"
    r"resolved|revoked|running|sent|started|stopped|submitted|verified)"
)

PHRASES = (
    # Set phrases whose words would mislead the rest of the table.
    _phrase(
        Reason.REQUIRED,
        DECISIVE,
        r"^required (?:\S+ ){1,3}(?:is |was |are |were )?(?:not found|missing)",
        takes_its_words=True,
    ),
    _phrase(
        Reason.INVALID_TYPE,
        TELLING,
        rf"an? (?:valid )?(?:{_NUMBERS}|{_TYPES}) (?:value )?is required",
        takes_its_words=True,
    ),
    _phrase(Reason.REQUIRED, TELLING, r"^no \S+ (?:has been|was) (?:sent|submitted|uploaded)", takes_its_words=True),
    _phrase(
        Reason.INVALID_CHARSET,
        TELLING,
        rf"{_NOT} contain (?:an? )?(?:[^\w\s{{](?= |$|,|\.$)|null? bytes?|line breaks?|newlines?)",
        takes_its_words=True,
    ),
    _phrase(Reason.INVALID_FORMAT, TELLING, rf"a valid {_FORMATS} is required", takes_its_words=True),
    _phrase(
        Reason.MUTUALLY_EXCLUSIVE,
        DECISIVE,
        r"mutually exclusive|(?:only|at most) one of(?! (?:the following )?values)|cannot (?:be )?combined?",
        rf"{_NOT} (?:\w+ ){{0,3}}both|both .* {_NOT} be|--\S+ {_NOT} be used with",
        rf"{_NOT} (?:\S+ ){{1,8}}(?:together|simultaneously|at (?:the )?same time)",
        takes_its_words=True,
    ),
    _phrase(
        Reason.OUT_OF_RANGE,
        DECISIVE,
        rf"{_MUST_BE} (?:an? \w+ )?(?:between|in (?:the )?range) \W?#(?: and | to |\W+)#(?!\W* [a-z])",
        takes_its_words=True,
    ),
    # Lengths and sizes
    _phrase(
        Reason.TOO_LONG,
        DECISIVE,
        rf"too long(?! ago)|{_AT_MOST} # {_CHARACTERS}|# {_CHARACTERS} or (?:less|fewer)",
    ),
    _phrase(Reason.TOO_SHORT, DECISIVE, rf"too short|{_AT_LEAST} # {_CHARACTERS}"),
    _phrase(Reason.TOO_LONG, TELLING, r"max(?:imum)? length|longer than"),
    _phrase(Reason.TOO_SHORT, TELLING, r"min(?:imum)? length|shorter than"),
    _phrase(Reason.TOO_LARGE, DECISIVE, r"(?:file|upload|image|payload|attachment|body)\b.*\btoo (?:large|big)"),
    _phrase(
        Reason.TOO_LARGE,
        TELLING,
        r"files?\b.*\b(?:larger|bigger) than|size (?:greater|larger)",
        r"file ?size|(?:max(?:imum)?|upload)(?: allowed)? size|size limit",
        r"# ?[kmg]i?b|bytes?|(?:total )?size\b.*\bexceeds?|too (?:large|big)",
    ),
    _phrase(Reason.TOO_MANY, DECISIVE, r"too many(?! (?:\w+ )?(?:requests|attempts|failed|logins?|found))"),
    _phrase(Reason.TOO_FEW, DECISIVE, r"too few"),
    # Numbers
    _phrase(
        Reason.NOT_POSITIVE,
        DECISIVE,
        rf"{_MUST_BE} (?:an? |strictly )?(?:positive|(?:(?:greater|more|larger) than|>) (?:0|zero)(?!\.\d))",
    ),
    _phrase(Reason.NOT_POSITIVE, TELLING, r"(?<!false )positive"),
    _phrase(Reason.BELOW_MIN, DECISIVE, rf"{_NOT} be (?:a )?negative|{_MUST_BE} (?:a )?non-?negative"),
    _phrase(Reason.BELOW_MIN, DECISIVE, rf"{_NOT} be in the past|{_MUST_BE} in the future{_END}"),
    _phrase(Reason.EXCEEDS_MAX, DECISIVE, rf"{_NOT} be in the future|{_MUST_BE} in the past{_END}"),
    _phrase(Reason.OUT_OF_RANGE, TELLING, r"out of (?:\w+ ){0,3}range|outside (?:\w+ ){0,3}range|between \S+ and"),
    # Repeats
    _phrase(
        Reason.DUPLICATE,
        DECISIVE,
        rf"already (?:exists?|(?:been )?(?:taken|registered|in use|used (?:by|for|in)))|{_MUST_BE} unique|not unique",
        r"(?<!to )(?<!not )(?<!be )duplicated?|(?:no|contains?|has|have) duplicates|(?:is|was) taken|more than once",
        r"there(?: is|'s) already (?:an?|another)|(?:is|are) already a member",
    ),
    # The state of what the request is about
    _phrase(
        Reason.WRONG_STATE,
        DECISIVE,
        rf"already (?:been )?(?:{STATES}|disabled|enabled){_END}",
        r"(?:invalid|wrong) state of|(?:is )?(?:not )?in (?:an? |the |its )?(?:\S+ )?(?:state|status)(?= ?[.:,;!]|$)",
        takes_its_words=True,
    ),
    _phrase(
        Reason.WRONG_STATE,
        TELLING,
        r"(?:in|with|current|its|from|of) (?:\S+ ){0,2}(?:state|status)|(?:state|status) (?:is|of)",
        rf"(?:is|are|was|been|not|already|still) (?:yet )?{STATES}",
    ),
    _phrase(Reason.WRONG_STATE, TELLING, r"cannot (?:delete|remove) .* (?:with|that|which|because|while)"),
    _phrase(Reason.DUPLICATE, TELLING, r"already|duplicates|unique|distinct|twice|multiple times|repeated"),
    # The characters of a text
    _phrase(Reason.UPPERCASE, DECISIVE, rf"{_MUST_BE} (?:all |in )?lower[- ]?case{_END}"),
    _phrase(
        Reason.INVALID_CHARSET,
        DECISIVE,
        r"characters? (?:that|which) (?:is|are) not allowed|only alphanumeric",
        r"(?:invalid|illegal|forbidden|unsupported|disallowed|unsafe) characters?",
        rf"(?:only contain|contain only|consist only of) (?:\w+ ){{0,2}}(?:{_CHARACTERS}|alphanumerics?|numbers)",
    ),
    _phrase(
        Reason.INVALID_CHARSET,
        TELLING,
        rf"{_NOT} (?:contain|include) (?:\w+ )?(?:characters?|spaces?|whitespace|slash(?:es)?|commas?)",
        r"special characters|alphanumeric|ascii|(?:spaces|whitespace|slashes|newlines|quotes) (?:is|are) not allowed",
    ),
    # Two things that have to agree
    _phrase(
        Reason.CHECKSUM_MISMATCH,
        DECISIVE,
        r"(?:checksum|digest|hash|sha\d+|md5)\b.*\b(?:mismatch|not match)|not match (?:\w+ ){0,2}(?:checksum|digest)",
        takes_its_words=True,
    ),
    _phrase(
        Reason.MISMATCH,
        DECISIVE,
        r"(?:passwords?|addresses|e-?mails|fields|values) (?:do|did|does) not match|mismatch",
        rf"{_MUST} (?:be (?:in|on|of|from|part of)|belong to|have|use|be assigned to) (?:the )?same",
        r"(?:incorrect|wrong) password|password (?:is )?(?:incorrect|not correct)",
    ),
    _phrase(Reason.INVALID_FORMAT, TELLING, rf"^invalid (?:\w+ )?{_FORMATS}(?=.*\bmissing\b)"),
    _phrase(Reason.INVALID_FORMAT, TELLING, r"match (?:\S+ ){0,3}(?:pattern|regex|format|regular expression)"),
    _phrase(
        Reason.MISMATCH,
        TELLING,
        r"(?:not|must|should) (?:match|belong|equal|correspond)|(?<!cannot )(?<!not )be the same as",
        r"must be (?:the same|equal|identical)|(?:belongs to|in|for) (?:a different|another)|incompatible",
        r"(?:type|enter|use) the same|password\b.*\b(?:incorrect(?:ly)?|not correct|wrong)",
    ),
    # What nobody may do, or not this caller
    _phrase(
        Reason.NOT_ALLOWED,
        DECISIVE,
        rf"{_NOT} (?:\w+ ){{1,6}}(?:itself|yourself|(?:its|your) own)",
        r"(?:do|does) not have (?:\w+ ){0,3}(?:permissions?|access)|(?:permission|access) denied",
        r"cannot be (?:changed|modified) (?:once|after) (?:\w+ ){0,3}creat\w+",
        r"you are not (?:allowed|permitted|authori[sz]ed)|(?:is|are) (?:prohibited|reserved|immutable)",
    ),
    # Types and formats
    _phrase(
        Reason.INVALID_TYPE,
        DECISIVE,
        rf"(?:{_MUST_BE}|expected|is not) (?:an? |of type )?{_TYPES}s?(?! (?:of|with|that))",
    ),
    _phrase(
        Reason.INVALID_TYPE,
        TELLING,
        rf"(?:{_MUST_BE}|expected|not) (?:an? |of type )?(?:valid )?(?:{_TYPES}|{_NUMBERS})",
        rf"{_TYPES} expected|{_MUST_BE} (?:\w+ (?:as|or) )an? {_TYPES}",
    ),
    _phrase(
        Reason.INVALID_FORMAT,
        DECISIVE,
        rf"(?:invalid|not (?:a |an )?valid|(?:enter|be|provide) (?:a )?valid) {_FORMATS}{_AFTER_FORMAT}",
        rf"^invalid (?:\S+ ){{1,3}}format{_END}",
        rf"syntax error|{_MUST_BE} (?:\w+ )?(?:in|of) (?:the )?(?:following )?form(?:at)?(?! of)|malformed",
    ),
    # Values that are not among those there are
    _phrase(
        Reason.UNKNOWN_VALUE,
        DECISIVE,
        rf"{_MUST_BE} one of|not one of|(?:not a |in)valid (?:choice|option)",
        r"(?:(?:does|do) not exists?|(?:could |can)?not (?:be )?found)(?=\W*$|\.)|no such",
        r"does not exist (?:on|for|at|with|in(?! (?:the )?(?:request|token|payload|body|data|header)))",
        rf"^(?:unknown|unrecogni[sz]ed|unsupported) (?!error|exception)(?:\S+ ){{0,2}}\S+?:? \{{\}}{_END}",
        r"(?:valid|allowed|supported|available|possible) (?:values|choices|options)(?: are|:)",
    ),
    _phrase(
        Reason.UNKNOWN_VALUE,
        TELLING,
        r"(?:does|do) not exist|not (?:be )?found|no such|unknown(?! error)|unrecogni[sz]ed",
        r"(?:cannot|could not|unable to) (?:find|locate)|unsupported",
        r"has no (?:column|field|attribute|key) \{\}",
        r"not (?:been |a )?(?:registered|recogni[sz]ed)|no (?:\w+ ){1,7}(?:found|exists?|matching)",
        rf"{_MUST_BE} (?:\S+, )*\S+ or \S+{_END}",
    ),
    # Values that are missing
    _phrase(
        Reason.REQUIRED,
        DECISIVE,
        rf"(?:is|are) (?:a )?(?:required|mandatory){_END}|^(?:\S+|this \w+) (?:is|are) required",
        r"required (?:field|parameter|argument)s?|missing required|^(?:\S+ )?required\W*$",
        rf"{_NOT} be (?:left )?(?:empty|blank|null|none)",
        r"must be (?:provided|specified|supplied|selected)(?! (?:as|in|to|with|between|using|by|before|after|only))",
        rf"^no (?:\S+ ){{1,2}}(?:was |were )?(?:provided|specified|supplied|given){_END}",
    ),
    _phrase(
        Reason.REQUIRED,
        TELLING,
        rf"(?<!not )required|requires? (?:an? |the )?\S+{_END}|missing|mandatory|{_MUST_BE} (?:{_GIVEN}|non-?empty)",
        rf"(?:{_MUST}|please) {_GIVE}(?! (?:a |an )?(?:valid|different|another|correct))",
        rf"^{_GIVE} (?!a valid)\S+|at least one|(?:no (?:\S+ ){{1,3}}|not (?:been )?)(?!set|defined){_GIVEN}|is empty",
        rf"must have an?|^need an?|is {_GIVEN} without",
    ),
    # Limits that do not say what they count
    _phrase(
        Reason.TOO_MANY,
        TELLING,
        r"(?:more than|at most|up to|maximum(?: of)?) (?:#|one) [a-z]+|maximum (?:number|amount of allowed)",
    ),
    _phrase(Reason.TOO_FEW, TELLING, r"at least (?:#|two) [a-z]+|not enough"),
    _phrase(
        Reason.EXCEEDS_MAX,
        TELLING,
        rf"{_AT_MOST}|too (?:high|large|big)|{_NOT} be (?:greater|larger|higher)|{_MUST_BE} <=?",
        rf"{_MUST_BE} (?:less|lower|smaller|before|earlier)|{_NOT} be (?:after|later)|{_NOT} .*\bfuture",
    ),
    _phrase(
        Reason.BELOW_MIN,
        TELLING,
        rf"{_AT_LEAST}|too (?:low|small)|{_NOT} be (?:lower|smaller)|negative|{_MUST_BE} >=?",
        rf"{_MUST_BE} (?:greater|higher|larger|after|later|in the future)",
        rf"{_NOT} be (?:before|earlier)|{_NOT} .*\bpast",
    ),
    # Words that many messages have
    _phrase(
        Reason.INVALID_FORMAT,
        TELLING,
        rf"format(?:ted)?|pars(?:e|ed|ing)|syntax|decode|{_MUST} (?:start|begin|end) (?:with|in)|enter a valid",
    ),
    _phrase(
        Reason.MUTUALLY_EXCLUSIVE,
        TELLING,
        rf"{_NOT} be {_GIVEN} (?:with|alongside)|not both|^use (?:either|just one)|{_NOT} be used with",
    ),
    _phrase(Reason.NOT_ALLOWED, TELLING, r"permissions? (?:to|for|violation)|not authori[sz]ed|(?:is|are) forbidden"),
    _phrase(
        Reason.NOT_ALLOWED,
        VAGUE,
        rf"not (?:allowed|permitted|supported|available|enabled|applicable)|{_NOT}|(?:can|may) only",
        r"only (?:\S+ ){1,6}(?:can|may|allowed|supported)|disabled|disallowed",
        r"(?:does|do) not (?:support|allow)",
    ),
)
"""In order of precedence: the first that matches is the message's best guess."""

REFUSAL = _phrase(
    Reason.NOT_ALLOWED,
    DECISIVE,
    r"not (?:allowed|permitted)|(?:does|do) not allow",
    rf"{_NOT} (?:{_ACTIONS}|be {_DONE})",
)
"""Any fault can be worded so ("you cannot add more than 5"), so it counts only where nothing else is said."""

CIRCUMSTANCE = re.compile(
    rf"\b(?:when|while|because|since|until|unless|if|once|after|before|with|without|that|which|as it|"
    rf"and cannot|disabled|enabled|empty|blank|{STATES})\b"
)
"""With one of these a refusal may as well be about the state of something, or about two fields together."""

TWO_CAUSES = re.compile(r"\b(?:exactly one|invalid or|or (?:is )?(?:invalid|you|not|the \w+ does|does not|has))\b")

SAYS_ONLY_INVALID = re.compile(
    r"^(?:invalid|incorrect|unexpected)(?! request| data| input| cursor| token)(?: [\w-]+){1,3}(?:\W*$|:? \{\}|\.)|"
    r"\b(?:is invalid|not (?:an? )?valid)\b"
)
