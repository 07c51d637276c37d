import pytest

from aggregator.reading.source_names import short_name


@pytest.mark.parametrize(
    ("title", "host", "name"),
    [
        ("Top stories | City Post", "citypost.example", "City Post"),
        ("Breaking News | City Post", "news.citypost.example", "City Post"),
        ("Port Alder Courier - Latest", "pac.example", "Port Alder Courier"),
        ("ANN.example - RSS Channel - World Edition", "edition.ann.example", "ANN.example"),
        ("Schlagzeilen: Küstenbote", "kustenbote.example", "Küstenbote"),
        ("Sport - Results", "citypost.example", "Sport - Results"),
        ("Port-au-Prince Post", "prince.example", "Port-au-Prince Post"),
        ("The Very Long Name of a Small Paper", "other.example", "The Very Long Name of a…"),
        ("", "", ""),
    ],
)
def test_a_title_is_cut_to_the_part_that_names_its_site(title, host, name):
    assert short_name(title, host) == name
