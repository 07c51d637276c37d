"""Parameters that say how a reader came to a page, not which page it is.

Stored hashes and canonical addresses depend on these lists.
"""

import re

_CERTAIN = (
    r"(?:utm|mtm|pk|oly)_\w+|ns_(?:mchannel|campaign|source|linkname|fee)|at_(?:medium|campaign|custom\d)"
    r"|(?:fb|g|d|ms|y|tw|tt)clid|mc_[ce]id|_hs(?:enc|mi)|mkt_tok|igshid|vero_id|_ga|_gl"
    r"|xtor|ito|ocid|ncid|cmpid|wt[._]z?mc(?:_id)?"
)
# As `name=value`: safe to take out of a link that a reader will follow.
REMOVED_FROM_LINKS = re.compile(
    rf"(?:{_CERTAIN}|hsa_\w+|[gw]braid|srsltid|__twitter_impression)(?:=.*)?"
    r"|(?:ref|src|source|from|via|cmp|mod|partner|emc)=(?:rss|feed|atom)(?:[-_].*)?",
    re.I,
)
# Names in lower case. A page may need some of them, so they are only passed over in comparing addresses.
IGNORED_IN_COMPARING = re.compile(
    rf"{_CERTAIN}|(?:utm|at|ns|mc|pk|mtm|wt|itm|_hs|oly|vero|ga|guce)[_.].*"
    r"|ref|ref_src|referrer|referringsource|cmp|smid|smtyp|maca|mbid"
    r"|traffic_source|guccounter|amp|amp_js_v|usqp|phpsessid|jsessionid"
)
