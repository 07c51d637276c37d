"""Putting what was typed back into a page's form."""

from urllib.parse import unquote, urlsplit

import lxml.html
from lxml.html import HtmlElement
from starlette.datastructures import FormData

from aggregator.web.forms import edits

# A password is never sent back to the browser, and a file cannot be.
_NOT_REFILLED = ("hidden", "password", "file")


def refill(html: str, action: str, typed: FormData) -> str | None:
    """None if the page has no form that posts to the path `action`."""
    page = lxml.html.document_fromstring(html)
    forms = [form for form in page.forms if unquote(urlsplit(form.get("action", "")).path) == action]
    if not forms:
        return None
    form = max(forms, key=lambda form: _hidden_in_common(form, typed))
    for control in form.xpath(".//input[@name] | .//select[@name] | .//textarea[@name]"):
        _fill(control, [value for value in typed.getlist(control.attrib["name"]) if isinstance(value, str)])
    for fold in form.iterancestors("details"):
        fold.set("open", "")
    return lxml.html.tostring(page, encoding="unicode", doctype="<!doctype html>")


def _hidden_in_common(form: HtmlElement, typed: FormData) -> int:
    """A page may have the same form for each of its rows."""
    return sum(each.value in typed.getlist(each.name) for each in form.xpath(".//input[@type='hidden']"))


def _fill(control: HtmlElement, values: list[str]) -> None:
    kind = control.get("type")
    if kind in ("checkbox", "radio"):
        _switch(control, "checked", control.get("value", "on") in values)
    elif control.tag == "select":
        for option in control.iter("option"):
            _switch(option, "selected", option.get("value", option.text) in values)
    elif values and (kind not in _NOT_REFILLED or control.get("name") == edits.FIELD):
        # lxml refuses control characters.
        text = "".join(letter for letter in values[0] if _may_be_shown(letter))
        if control.tag == "textarea":
            control.text = text
        else:
            control.set("value", text)


def _may_be_shown(letter: str) -> bool:
    return letter in "\t\n" or (letter >= " " and letter not in "\ufffe\uffff")


def _switch(element: HtmlElement, attribute: str, is_on: bool) -> None:
    element.attrib.pop(attribute, None)
    if is_on:
        element.set(attribute, "")
