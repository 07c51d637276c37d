"""What an article may hold. Nothing here depends on a class or a style, which other readers drop."""


def names(text: str) -> set[str]:
    return set(text.split())


MATH_TAGS = names(
    """math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms
    mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover none semantics"""
)
TAGS = MATH_TAGS | names(
    """a abbr article aside audio b bdi bdo blockquote br caption cite code col colgroup dd del details
    dfn div dl dt em figcaption figure footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li mark ol p
    picture pre q rp rt ruby s samp section small source strike strong sub summary sup table tbody td
    tfoot th thead time tr track u ul var video wbr"""
)
DROPPED_WHOLE = names("script style title template svg select textarea annotation annotation-xml noembed")
ATTRIBUTES = {
    tag: names(attributes)
    for tag, attributes in {
        "*": "dir lang title",
        "a": "href",
        "audio": "src controls preload",
        "details": "open",
        "img": "src srcset sizes alt width height",
        "li": "value",
        "ol": "start reversed type",
        "source": "src srcset sizes type media",
        "td": "colspan rowspan",
        "th": "colspan rowspan scope",
        "time": "datetime",
        "track": "src kind srclang label",
        "video": "src poster width height controls preload",
        # None that colours, enlarges or shifts a symbol.
        "math": "display alttext",
        "menclose": "notation",
        "mfrac": "linethickness",
        "mi": "mathvariant",
        "mo": "fence form largeop movablelimits separator stretchy symmetric",
        "mover": "accent",
        "mspace": "width",
        "mstyle": "displaystyle",
        "mtd": "columnspan rowspan",
        "munder": "accentunder",
        "munderover": "accent accentunder",
    }.items()
}
# Links in these only hand an address to another program, and only on a click.
OTHER_SCHEMES = names(
    """bitcoin ed2k feed finger ftp ftps gemini geo git gopher ipfs ipns irc ircs magnet mailto matrix news
    nntp nostr sftp sip sms spotify ssh tel webcal xmpp"""
)
