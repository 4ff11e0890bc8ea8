"""Point at code that looks malformed, so that libcst is also shown the statements that hold a typo and no site."""

import keyword
import re
import string

_KEYWORDS = (*keyword.kwlist, "match", "case", "type", "lazy")
_KNOWN = (string.ascii_letters + string.digits).encode() + b'_" \t\f\n()[]{}-+*/%&|^@~<>=!.,:;'

# The code is searched in a copy without indentation, in which all closing brackets are `)`, all opening ones are `(`
# and most operators are `+`. Each pattern then starts with one character, which `re` finds faster than a set.
_ALIKE = bytes.maketrans(b"]}[{-%&|^\t\f", b"))((+++++  ")
_MOST_USED = ("if", "return", "import", "from", "def", "in", "is", "not", "await", "or", "and", "for", "async", "as")
_NO_KEYWORD_BEFORE = "".join(rf"(?<!\b{word} )" for word in dict.fromkeys((*_MOST_USED, *_KEYWORDS)))
_NO_KEYWORD_AFTER = rf"(?!(?:{'|'.join(_KEYWORDS)})\b)"
_PATTERNS = [
    re.compile(pattern.encode())
    for pattern in (
        # An operand after an operand, as in `print "x"`. Two strings may stand side by side.
        rf""" (?<=[\w")] )(?= *+[\w"]){_NO_KEYWORD_BEFORE}(?!(?<=" ) *+\w*") *+{_NO_KEYWORD_AFTER}""",
        # An operator without its operand.
        r"\+(?: *+[),:;\n]| ++[=/<>])",
        r"=(?: *+[),:;\n]| ++[=/<>]|==)",
        r"\( *+[,=]",
        r", *+[,=]",
        r"<(?: *+[),:;]|<<)",
        r">(?: *+[),:;]|>>)",
        # A keyword without what has to follow it, and `if x = 1`.
        r" (?:in|is|not|and|or|as|import) *+[:=,)\n]",
        r"\n(?=[a-z])(?:(?:if|elif|while|for|with|def|class|import|from|del|assert) *+[:=,)\n]|(?:def|class) *+\("
        r"|def ++\w++ *+:|(?:return|raise|pass|else|try) *+=|else ++\w++ *+:\n"
        r"|(?:if|elif|while) [^(\n=]*+(?<![!<>:])=[^=])",
    )
]


def suspects(masked: str) -> list[int]:
    """The numbers of the lines of masked text that may be malformed, from 0. Most valid code has none."""
    code = masked.encode("ascii", "replace")
    if not masked.isascii():
        code = code.replace(b"?", b"x")
    code = b"\n".join([b"", *map(bytes.strip, code.translate(_ALIKE).split(b"\n")), b""])
    offsets = [found.start() for pattern in _PATTERNS for found in pattern.finditer(code)]
    if unknown := code.translate(None, _KNOWN):
        offsets.append(code.index(unknown[:1]))
    lines, line, counted = [], -1, 0
    for offset in sorted(offsets):
        line += code.count(b"\n", counted, offset + 1)
        counted = offset + 1
        lines.append(line)
    return lines
