"""Mathematics: shown once, in the MathML that browsers draw, and written out where there is only text."""

import json
import re
import unicodedata
from contextlib import suppress
from html import escape, unescape

from lxml import etree
from lxml.etree import _Element as Element

from aggregator.feeds.characters import without_controls
from aggregator.feeds.markup.tree import empty

_PREFIX = re.compile(r"<(\w{1,10}):math[\s>]")
_TEX = re.compile(r"""<script type=["']math/tex([^<>]*)>((?>(?:[^<]++|<(?!/?script))*))</script>""", re.I)
_SUBSTACK_TEX = re.compile(r'<div class="latex-rendered" data-attrs="([^"]*+)"[^<>]*+>(?=</div>)')
# The beginnings of Unicode's names for a letter in each style. The older letters have the shorter ones.
_ALPHABETS = {
    "bold": ("MATHEMATICAL BOLD",),
    "bold-italic": ("MATHEMATICAL BOLD ITALIC",),
    "double-struck": ("MATHEMATICAL DOUBLE-STRUCK", "DOUBLE-STRUCK"),
    "fraktur": ("MATHEMATICAL FRAKTUR", "BLACK-LETTER"),
    "monospace": ("MATHEMATICAL MONOSPACE",),
    "sans-serif": ("MATHEMATICAL SANS-SERIF",),
    "script": ("MATHEMATICAL SCRIPT", "SCRIPT"),
}
_SCRIPT_IN_NAME = re.compile("^(?:LATIN|GREEK) | LETTER")
_WRITTEN = {
    "mfrac": "{}/{}",
    "msup": "{}^{}",
    "msub": "{}_{}",
    "msubsup": "{}_{}^{}",
    "munderover": "{}_{}^{}",
    "mroot": "{}^(1/{})",
}
_MOST_WRAPPERS = 2
_DEEPEST = 50

SIGNS = "math"


def with_readable_formulas(html: str) -> str:
    """Before parsing: HTML knows no prefixes, and TeX that waits for MathJax is out of sight."""
    if ":math" in html and (prefix := _PREFIX.search(html)):
        html = re.sub(rf"<(/?){prefix[1]}:", r"<\1", html)
    if "latex-rendered" in html:
        html = _SUBSTACK_TEX.sub(_attribute_as_code, html)
    return _TEX.sub(_tex_as_code, html) if "math/tex" in html else html


def tidy_formulas(body: Element) -> None:
    for formula in list(body.iter("math")):
        _drop_twin(formula)
    for fenced in list(body.iter("mfenced")):
        _spell_out_fences(fenced)
    # Browsers have dropped this too, and a bold v or a double-struck R is another symbol.
    for symbol in body.xpath(".//mi[@mathvariant]"):
        if alphabets := _ALPHABETS.get(symbol.get("mathvariant")):
            symbol.text = "".join(_in_alphabet(each, alphabets) for each in symbol.text or "")


def written_out(formula: Element, depth: int = 0) -> str:
    """On one line, as `(a + 1)/2`."""
    if depth > _DEEPEST or not len(formula):
        return " ".join(map(str, formula.itertext())).strip()
    parts = [written_out(each, depth + 1) for each in formula]
    form = _WRITTEN.get(str(formula.tag), "")
    if form.count("{}") == len(parts):
        return form.format(*(f"({each})" if re.search("[ /]", each) else each for each in parts))
    row = " ".join(filter(None, parts))
    return f"√({row})" if formula.tag == "msqrt" else row


def _tex_as_code(script: re.Match[str]) -> str:
    code = f"<code>{escape(script[2].replace('% <![CDATA[', '').replace('%]]>', '').strip())}</code>"
    return f"<pre>{code}</pre>" if "display" in script[1] else code


def _attribute_as_code(holder: re.Match[str]) -> str:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        tex = json.loads(unescape(holder[1]))["persistentExpression"]
        return f"<div><pre><code>{escape(without_controls(str(tex)))}</code></pre>"
    return holder[0]


def _in_alphabet(character: str, alphabets: tuple[str, ...]) -> str:
    letter = _SCRIPT_IN_NAME.sub("", unicodedata.name(character, ""))
    for alphabet in alphabets:
        with suppress(KeyError):
            return unicodedata.lookup(f"{alphabet} {letter}")
    return character


def _drop_twin(formula: Element) -> None:
    """KaTeX, MathJax and MediaWiki hide the MathML beside a copy that only their style sheets can draw."""
    wrappers = [formula]
    for parent in list(formula.iterancestors())[:_MOST_WRAPPERS]:
        if len(parent) == 2 and (twins := parent.xpath("*[@aria-hidden='true'][not(.//math)]")):
            empty(twins[0])
            for wrapper in wrappers[1:]:
                wrapper.attrib.clear()
        if len(parent) > 1:
            return
        wrappers.append(parent)


def _spell_out_fences(fenced: Element) -> None:
    """Browsers have dropped `mfenced`, and with it the brackets."""

    def operator(text: str) -> Element:
        element = etree.Element("mo")
        element.text = text
        return element

    separators = "".join(fenced.get("separators", ",").split())
    parts = [operator(fenced.get("open", "("))]
    for at, child in enumerate(list(fenced)):
        if at and separators:
            parts.append(operator(separators[min(at, len(separators)) - 1]))
        parts.append(child)
    fenced.tag = "mrow"
    fenced.extend([*parts, operator(fenced.get("close", ")"))])
