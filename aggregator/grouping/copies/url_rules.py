"""Parts of a site's URLs that make no difference, learned from its copies in the manner of DustBuster."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum

from aggregator.grouping.copies.shingles import ALIKE, title_overlap
from aggregator.grouping.urls import is_home_page, on_one_site, site_part

MIN_ARTICLES = 3  # that a rule must unite before it is believed


class UrlPart(StrEnum):
    PARAMETER = "parameter"
    SEGMENT = "segment"
    SUBDOMAIN = "subdomain"


@dataclass(frozen=True, slots=True, order=True)
class UrlRule:
    """On `host`, the part called `name` can be left out."""

    host: str
    part: UrlPart
    name: str

    def apply(self, address: str) -> str:
        if site_part(address) != self.host:
            return address
        if self.part is UrlPart.SUBDOMAIN:
            return address.removeprefix(f"{self.name}.")
        segments, parameters = _pieces(address)
        if self.part is UrlPart.SEGMENT:
            segments = [segment for segment in segments if segment != self.name]
        else:
            parameters = [each for each in parameters if each.partition("=")[0] != self.name]
        return "/".join([self.host, *segments]) + ("?" + "&".join(parameters) if parameters else "")


RulesByHost = Mapping[str, Iterable[UrlRule]]


def rules_by_host(stored: Iterable[tuple[str, str, str]]) -> RulesByHost:
    """From each rule's host, part and name."""
    rules = defaultdict(set)
    for host, part, name in stored:
        rules[host].add(UrlRule(host, UrlPart(part), name))
    return rules


def rewrite(address: str, rules: RulesByHost) -> str:
    """A canonical address without the parts that its site's rules leave out."""
    return _apply_all(rules.get(site_part(address), ()), address)


def suggested_rules(first: str, second: str) -> frozenset[UrlRule]:
    """The rules that would together give two copies one address, if there are such."""
    if first == second or not on_one_site(first, second):
        return frozenset()
    rules = set()
    for own, other in ((first, second), (second, first)):
        host = site_part(own)
        (segments, parameters), (other_segments, other_parameters) = _pieces(own), _pieces(other)
        if len(host) > len(site_part(other)):
            rules.add(UrlRule(host, UrlPart.SUBDOMAIN, host.removesuffix(f".{site_part(other)}")))
        if len(segments) == len(other_segments) + 1:
            rules |= {UrlRule(host, UrlPart.SEGMENT, name) for name in {*segments} - {*other_segments}}
        for parameter in {*parameters} - {*other_parameters}:
            rules.add(UrlRule(host, UrlPart.PARAMETER, parameter.partition("=")[0]))
    united = _apply_all(rules, first)
    return frozenset(rules if united == _apply_all(rules, second) and not is_home_page(united) else ())


def rules_hold(rules: Iterable[UrlRule], sample: Iterable[tuple[str, str]]) -> bool:
    """Whether, among a site's (address, title) pairs, the rules unite several articles and confuse none."""
    rules = list(rules)
    united: dict[str, dict[str, str]] = defaultdict(dict)
    for address, title in sample:
        united[_apply_all(rules, address)][address] = title
    groups = [list(titles.values()) for titles in united.values() if len(titles) > 1]
    return len(groups) >= MIN_ARTICLES and all(
        title_overlap(first, other) >= ALIKE for first, *others in groups for other in others
    )


def _apply_all(rules: Iterable[UrlRule], address: str) -> str:
    for rule in sorted(rules):  # a subdomain goes last, as the host's other rules name it
        address = rule.apply(address)
    return address


def _pieces(address: str) -> tuple[list[str], list[str]]:
    location, _, query = address.partition("?")
    return location.split("/")[1:], query.split("&") if query else []
