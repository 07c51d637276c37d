import re
from pathlib import Path

from tests.support.walk import Access
from tests.web.test_every_route import ROUTES


def test_manual_exempts_from_a_proxys_login_every_route_that_has_no_session():
    manual = (Path(__file__).parents[2] / "docs/running/self-hosting.md").read_text()
    exempt = tuple(re.findall(r"`(/[^`]+)`", manual.partition("Exempt ")[2].partition("\n#")[0]))

    def exempted(access):
        return {route.line.split()[1].startswith(exempt) for route in ROUTES if route.access is access}

    assert exempted(Access.TOKEN) == {True}
    assert exempted(Access.READER) == {False}
