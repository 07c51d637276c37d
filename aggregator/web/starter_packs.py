"""Well-known feeds to begin with, by folder. Those in a pack often cover the same events."""

STARTER_PACKS = {
    "World news": {
        "BBC News": "https://feeds.bbci.co.uk/news/world/rss.xml",
        "The Guardian": "https://www.theguardian.com/world/rss",
        "Al Jazeera": "https://www.aljazeera.com/xml/rss/all.xml",
        "NPR": "https://feeds.npr.org/1004/rss.xml",
        "The New York Times": "https://rss.nytimes.com/services/xml/rss/nyt/World.xml",
        "France 24": "https://www.france24.com/en/rss",
        "DW": "https://rss.dw.com/rdf/rss-en-all",
    },
    "Technology": {
        "Ars Technica": "https://feeds.arstechnica.com/arstechnica/index",
        "The Verge": "https://www.theverge.com/rss/index.xml",
        "TechCrunch": "https://techcrunch.com/feed/",
        "Wired": "https://www.wired.com/feed/rss",
        "Hacker News": "https://news.ycombinator.com/rss",
    },
    "Science": {
        "Quanta Magazine": "https://www.quantamagazine.org/feed/",
        "Nature": "https://www.nature.com/nature.rss",
        "Phys.org": "https://phys.org/rss-feed/",
        "ScienceDaily": "https://www.sciencedaily.com/rss/all.xml",
        "BBC Science": "https://feeds.bbci.co.uk/news/science_and_environment/rss.xml",
    },
    "Business": {
        "BBC Business": "https://feeds.bbci.co.uk/news/business/rss.xml",
        "Guardian Business": "https://www.theguardian.com/uk/business/rss",
        "CNBC": "https://www.cnbc.com/id/100003114/device/rss/rss.html",
        "NYT Business": "https://rss.nytimes.com/services/xml/rss/nyt/Business.xml",
    },
    "Programming": {
        "LWN.net": "https://lwn.net/headlines/rss",
        "Lobsters": "https://lobste.rs/rss",
        "The GitHub Blog": "https://github.blog/feed/",
        "Rust Blog": "https://blog.rust-lang.org/feed.xml",
        "Mozilla Hacks": "https://hacks.mozilla.org/feed/",
    },
    "Sport": {
        "BBC Sport": "https://feeds.bbci.co.uk/sport/rss.xml",
        "Guardian Sport": "https://www.theguardian.com/uk/sport/rss",
        "ESPN": "https://www.espn.com/espn/rss/news",
        "Sky Sports": "https://www.skysports.com/rss/12040",
    },
}
