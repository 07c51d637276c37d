from pathlib import Path
from runpy import run_path

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import insert

from aggregator.reading.publishing import publish_view
from aggregator.resources import MIGRATIONS
from aggregator.search.rules import Action, Condition, Field, Rule
from aggregator.store.outputs.output_feeds import list_output_feeds
from aggregator.store.reading.rules import list_rules, save_rule
from aggregator.store.reading.saved_searches import list_saved_searches, save_search
from aggregator.store.reading.tags import add_tag, list_tags
from aggregator.store.tables.entries import entry_tags
from tests.support.factory import NOON
from tests.support.forms import form_in

PAGE = "/settings/tags"


@pytest.fixture
def items(site, make):
    feed = make.feed(site.user)
    return [make.item(feed, title) for title in ("Ferry", "Bridge", "Tunnel")]


def tag(site, entry_id, names):
    return site.client().submit(f"/stories/{entry_id}/tags", follow=True, tags=names).text


def counts(database, user):
    with database.read() as db:
        return dict(list_tags(db, user.id))


def publish(site, view, query=""):
    with site.database.write() as db:
        publish_view(db, site.user.id, view, query, NOON)
        return f"/out/{list_output_feeds(db, site.user.id)[-1].token}.json"


def titles(site, path):
    return {item["title"] for item in site.stranger().get(path).json()["items"]}


def test_case_does_not_make_another_tag(site, items):
    tag(site, items[0], "Été, ÉTÉ")
    tag(site, items[1], "été")

    assert counts(site.database, site.user) == {"Été": 2}
    assert "Bridge" in site.client().get("/tags/éTé").text
    assert titles(site, publish(site, "tag:ÉTÉ")) == {"Ferry", "Bridge"}


def test_one_bad_tag_costs_no_other(site, items):
    page = tag(site, items[0], f"boats, {'x' * 61}, .., ports")

    assert counts(site.database, site.user) == {"boats": 1, "ports": 1}
    assert "was left out" in page


def test_all_that_names_a_tag_follows_its_new_name(site, make, items):
    tag(site, items[0], "work")
    bob = make.user()
    theirs = make.item(make.feed(bob))
    with site.database.write() as db:
        add_tag(db, bob.id, [theirs], "work")
        save_rule(db, site.user.id, Rule(Condition(Field.TITLE, "quay"), Action.TAG, "WORK"))
        save_search(db, site.user.id, "work tag:Work tag:workshop")
    with_it, without = publish(site, "tag:work"), publish(site, "search", "-tag:work")

    site.client().submit(f"{PAGE}/rename", tag="work", name="Work")
    assert counts(site.database, site.user) == {"Work": 1}
    assert (
        "could not use it" in site.client().submit(f"{PAGE}/rename", follow=True, tag="Work", name='a"b').text
    )
    site.client().submit(f"{PAGE}/rename", tag="Work", name="day job")

    assert (counts(site.database, site.user), counts(site.database, bob)) == ({"day job": 1}, {"work": 1})
    assert (titles(site, with_it), titles(site, without)) == ({"Ferry"}, {"Bridge", "Tunnel"})
    with site.database.read() as db:
        assert list_rules(db, site.user.id)[0].tag == "day job"
        assert list_saved_searches(db, site.user.id)[0].query == 'work tag:"day job" tag:workshop'


def test_tags_are_merged_and_deleted(site, items):
    for entry_id, names in zip(items, ("boats, Ships", "boats", "roads"), strict=True):
        tag(site, entry_id, names)

    site.client().submit(f"{PAGE}/rename", tag="boats", name="ships")
    page = site.client().submit(f"{PAGE}/delete", follow=True, tag="roads").text

    assert counts(site.database, site.user) == {"Ships": 2}
    assert 'value="Ships"' in page and "Tunnel" in site.client().get("/all").text


def test_no_change_to_tags_widens_a_published_feed(site, items):
    for entry_id, name in zip(items, ("open", "secret", "other"), strict=True):
        tag(site, entry_id, name)
    publish(site, "tag:open"), publish(site, "search", "-tag:secret")
    before = counts(site.database, site.user)

    for action, old, new in (
        ("rename", "other", "Open"),
        ("rename", "open", "other"),
        ("delete", "secret", ""),
    ):
        assert "Revoke it" in site.client().submit(f"{PAGE}/{action}", follow=True, tag=old, name=new).text

    assert counts(site.database, site.user) == before


def test_upgrade_merges_spellings_and_leaves_no_item_untagged(database, make):
    ann, bob = make.user(), make.user()
    first, second, third = (make.item(make.feed(ann)) for _ in range(3))
    stored = [(first, "été"), (first, "Été"), (second, "Été"), (third, "ÉTÉ"), (third, "ete")]
    rows = [(*each, ann.id) for each in stored] + [(make.item(make.feed(bob)), "été", bob.id)]
    (migration,) = Path(MIGRATIONS).glob("versions/*_tags_ignore_case.py")

    with database.write() as db, Operations.context(MigrationContext.configure(db)):
        db.execute(insert(entry_tags).values(rows))
        run_path(migration)["upgrade"]()

    assert (counts(database, ann), counts(database, bob)) == ({"Été": 3, "ete": 1}, {"été": 1})


def test_an_old_page_keeps_the_tags_that_were_changed_since(site, database, items):
    tag(site, items[0], "dropped here, dropped there, kept")
    old = form_in(site.client(), f"/stories/{items[0]}", f"/stories/{items[0]}/tags")
    tag(site, items[0], "dropped here, kept, new there")

    old.fill(tags="dropped there, kept, new here").send()

    assert set(counts(database, site.user)) == {"kept", "new here", "new there"}
