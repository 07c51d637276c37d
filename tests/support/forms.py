"""Filling in and sending a page's form as a browser without scripts does."""

from dataclasses import dataclass

import lxml.html


@dataclass
class Form:
    client: object
    action: str
    values: dict  # a list for each name

    def fill(self, **typed):
        """None unticks a box."""
        for name, value in typed.items():
            self.values[name] = [] if value is None else value if isinstance(value, list) else [str(value)]
        return self

    def send(self, action="", follow=False, **options):
        """`action` is a button's `formaction`."""
        return self.client.post(action or self.action, data=self.values, follow_redirects=follow, **options)


def form_in(client, page, action=""):
    """`page` is a path or a reply. With no `action`, the form that lone buttons use."""
    reply = client.get(page) if isinstance(page, str) else page
    forms = lxml.html.fromstring(reply.text).forms
    form = next(form for form in forms if form.method == "POST" and form.get("action", "") == action)
    values = {}
    for name, value in form.form_values():
        values.setdefault(name, []).append(value)
    return Form(client, action, values)
