import pytest

from aggregator.discovery.apml import read_apml, write_apml
from aggregator.errors import InputError
from aggregator.values.interests import Weights
from tests.support.factory import NOON

FILE = """<?xml version="1.0" encoding="UTF-8"?>
<APML xmlns="http://www.apml.org/apml-0.6" version="0.6">
  <Body defaultprofile="home">
    <Profile name="work"><ExplicitData><Concept key="tax" value="1"/></ExplicitData></Profile>
    <Profile name="home">
      <ExplicitData><Concepts><Concept key="Café  R&D" value="-0,5"/></Concepts></ExplicitData>
      <ImplicitData>
        <Concepts><Concept key="café r&amp;d" value="0.9"/><Concept key="tide" value="0.25"/></Concepts>
        <Sources>
          <Source key="https://www.sky.example.org/feed" value="1"><Author key="Someone" value="1"/></Source>
          <Source key="urn:not-a-site" value="1"/>
        </Sources>
      </ImplicitData>
    </Profile>
  </Body>
</APML>
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_default_profile_is_read_however_it_was_saved(encoding):
    found = read_apml(f"\n{FILE}".replace("\n", "\r\n").encode(encoding))
    assert found == Weights({"café r&d": -0.5, "tide": 0.25}, {"sky.example.org": 1})


def test_what_is_written_is_read_back():
    written = write_apml(Weights({"tide": 0.5}, {"a.example:8080": 1}), Weights({'<"x">': -1}), NOON)
    assert read_apml(written) == Weights({"tide": 0.5, '<"x">': -1}, {"a.example:8080": 1})
    assert b'<Concept key="tide" value="0.50" from="Aggregator" updated="2026-03-02T12:00:00Z"/>' in written


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<opml/>", "not APML"),
        (FILE[:-30], "not well-formed"),
        (FILE.replace("0.25", "25"), "Line 8: A weight must be"),
        (FILE.replace("0.25", "nan"), "Line 8: A weight must be"),
        (FILE.replace("tide", ""), "Line 8: A concept must have"),
        ("<APML><Profile/></APML>", "holds no concept"),
        ("<APML>" + "<a>" * 5000, "not well-formed"),
        (FILE + " " * 2**20, "larger than 1 MB"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_apml(text.encode())


def test_declared_entities_are_not_expanded():
    text = FILE.replace("<APML", '<!DOCTYPE APML [<!ENTITY e "expanded">]><APML').replace("tide", "&e;")
    assert "&e;" in read_apml(text.encode()).concepts
