"""Reading the site's pages as their markup has them."""

from lxml import html


def document(reply):
    assert reply.status_code == 200, reply.text
    return html.fromstring(reply.text)


def texts(tree, class_name):
    return [" ".join(each.text_content().split()) for each in tree.find_class(class_name)]


def headlines(client, path):
    return texts(document(client.get(path)), "headline")


def press(client, tree, label, place=0):
    """Submits the form of the button with this text or title, as a browser with no script would."""
    button = tree.xpath("//button[contains(., $label) or contains(@title, $label)]", label=label)[place]
    name = button.get("form")
    form = tree.get_element_by_id(name) if name else next(button.iterancestors("form"))
    fields = {}
    for key, value in form.form_values() + [
        (i.name, i.value) for i in tree.xpath("//input[@form=$n]", n=name or "")
    ]:
        fields.setdefault(key, []).append(value)
    if button.get("name"):
        fields[button.get("name")] = button.get("value")
    return document(client.post(button.get("formaction") or form.action, data=fields, follow_redirects=True))
