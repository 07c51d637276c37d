import pytest

from tests.support.affairs import TopicRoom


@pytest.fixture
def room(database, settings, make):
    return TopicRoom(database, settings, make)
