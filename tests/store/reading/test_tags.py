import pytest

from aggregator.errors import InputError
from aggregator.store.reading.tags import tag_name


@pytest.mark.parametrize("name", ["c++", ".net", "to read/later", "..."])
def test_ordinary_names_are_kept(name):
    assert tag_name(f" {name} ") == name


@pytest.mark.parametrize("name", ["", " , ", "x" * 61, ".", "..", "../feeds", "a/./b"])
def test_a_name_that_could_have_no_page_is_refused(name):
    with pytest.raises(InputError):
        tag_name(name)
