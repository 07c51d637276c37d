"""Invented pairs of reports: an earlier one and a later one, each a title and a summary."""

DEVELOPMENTS = {
    "record": (
        "Okoro eyes the all-time scoring record|Dele Okoro needs 36 points against the Averil Gulls tonight.",
        "Okoro breaks the all-time scoring record|Dele Okoro scored 38 points against the Averil Gulls.",
    ),
    "verdict": (
        "Fraud trial of banker Edda Voss opens|Edda Voss is accused of hiding losses at Kessara Savings.",
        "Banker Edda Voss found guilty in fraud trial|Edda Voss hid losses at Kessara Savings, a jury said.",
    ),
    "sentence": (
        "Banker Edda Voss convicted of fraud|Edda Voss hid losses at Kessara Savings, a jury said.",
        "Banker Edda Voss jailed for nine years for fraud|Edda Voss hid losses at Kessara Savings.",
    ),
    "arrest": (
        "Three hurt in knife attack at Dunmarrow station|Police are hunting the attacker, who fled on foot.",
        "Man arrested over knife attack at Dunmarrow station|Police held him after three people were hurt.",
    ),
    "launch": (
        "Quillon Fold 3 leaks with a titanium hinge|Pictures show the Quillon Fold 3 phone and its hinge.",
        "Quillon launches Fold 3 with a titanium hinge|The Quillon Fold 3 phone goes on sale for $1,200.",
    ),
    "vote": (
        "Averil council to vote on harbour tunnel plan|Councillors decide tonight on the harbour tunnel.",
        "Averil council rejects harbour tunnel plan|Councillors voted 12 to 9 against the harbour tunnel.",
    ),
    "rescue": (
        "Nine miners trapped in Borvex copper mine|A tunnel collapsed at the Borvex copper mine.",
        "Nine miners rescued from Borvex copper mine|Crews dug through the collapsed tunnel at the mine.",
    ),
    "end": (
        "Averil dockers walk out over pay|The dockers' strike has halted ships at the port of Averil.",
        "Averil dockers call off strike over pay|Ships are moving again at the port of Averil.",
    ),
    "death": (
        "Novelist Piet Arlen in hospital after fall|Piet Arlen, 91, fell at his home in Eastmere.",
        "Novelist Piet Arlen dies after fall|Piet Arlen, 91, fell at his home in Eastmere.",
    ),
    "delay": (
        "Heron rocket set for first flight from Cape Orsk|The Heron rocket stands fuelled at Cape Orsk.",
        "First flight of Heron rocket from Cape Orsk postponed|A valve stuck on the fuelled Heron rocket.",
    ),
    "german": (
        "Messerangriff am Bahnhof Dunmarrow: drei Verletzte|Die Polizei fahndet nach dem Angreifer.",
        "Mann nach Messerangriff am Bahnhof Dunmarrow festgenommen|Die Polizei fasste den Angreifer.",
    ),
    "polish": (
        "Atak nożownika na dworcu w Dunmarrow. Trzy osoby ranne|Policja szuka sprawcy ataku na dworcu.",
        "Nożownik z dworca w Dunmarrow zatrzymany|Policja ujęła sprawcę ataku. Trzy osoby są ranne.",
    ),
    "german death": (
        "Autor Piet Arlen nach Sturz im Krankenhaus|Die Familie bangt um den Schriftsteller Piet Arlen.",
        "Autor Piet Arlen nach Sturz gestorben|Die Familie trauert um den Schriftsteller Piet Arlen.",
    ),
    "recall": (
        "Quillon Fold 3 owners report battery fires|Several Quillon Fold 3 phones caught fire.",
        "Quillon recalls Fold 3 over battery fires|Several Quillon Fold 3 phones caught fire.",
    ),
    "outcome of what began": (
        "Polls open in Kessara presidential election|Voters choose between Ana Dray and Piet Arlen.",
        "Ana Dray wins Kessara presidential election|Voters chose Ana Dray over Piet Arlen.",
    ),
    "the wait is over": (
        "Bank of Averil set to cut interest rates|Economists see a cut by the Bank of Averil.",
        "Bank of Averil holds interest rates|The Bank of Averil surprised economists by making no cut.",
    ),
    "unlisted verb": (
        "Cargo ship Marisol runs aground in Orsk canal|The Marisol is blocking the Orsk canal.",
        "Cargo ship Marisol refloated in Orsk canal|Tugs pulled the Marisol off the bank of the canal.",
    ),
    "opposite": (
        "Borvex shares rise after results|Shares in the miner Borvex moved sharply after its results.",
        "Borvex shares drop after results|Shares in the miner Borvex moved sharply after its results.",
    ),
}

TEMPLATES = {
    "jobs": (
        "Brightloom: Senior Python Engineer|We are hiring a senior Python engineer to build our platform.",
        "Oxhollow: Senior Python Engineer|We are hiring a senior Python engineer to scale our platform.",
    ),
    "bare jobs": ("Brightloom: Senior Python Engineer", "Oxhollow: Senior Python Engineer"),
    "puzzles": (
        "Tiles today: hints and answers for March 2|Stuck on today's Tiles puzzle? Here are some hints.",
        "Ladders today: hints and answers for March 2|Stuck on today's Ladders puzzle? Here are some hints.",
    ),
    "one brand": (
        "Quillon Slate review: a fine screen at a fair price|We spent a week with the Quillon Slate.",
        "Quillon Pebble review: a fine screen at a fair price|We spent a week with the Quillon Pebble.",
    ),
    "visitors": (
        "President Okonjo meets Arlen for trade talks|The president received Piet Arlen at the palace.",
        "President Okonjo meets Voss for trade talks|The president received Edda Voss at the palace.",
    ),
    "advisories": (
        "Security update for libquill fixes heap overflow|Upgrade your libquill packages.",
        "Security update for kilnd fixes heap overflow|Upgrade your kilnd packages.",
    ),
    "ordinary nouns": (
        "Gold price today: rates steady in major cities|Check the latest price in your city.",
        "Silver price today: rates steady in major cities|Check the latest price in your city.",
    ),
    "firms named by words": (
        "Anvil: Staff Frontend Engineer|Work on our dashboard. Remote, full time.",
        "Meadow: Staff Frontend Engineer|Work on our dashboard. Remote, full time.",
    ),
}

RETELLINGS = {
    "rising count": (
        "Kessara earthquake kills 12|Buildings fell in Dunmarrow when the earthquake struck Kessara at dawn.",
        "Kessara earthquake death toll rises to 45|Buildings fell in Dunmarrow when it struck at dawn.",
    ),
    "count past a mark": (
        "Kessara earthquake death toll rises to 45|Buildings fell in Dunmarrow at dawn.",
        "Kessara earthquake death toll passes 100|Buildings fell in Dunmarrow at dawn.",
    ),
    "count with a new verb": (
        "Kessara earthquake death toll rises to 45|Buildings fell in Dunmarrow at dawn.",
        "Kessara earthquake death toll reaches 60|Buildings fell in Dunmarrow at dawn.",
    ),
    "kindred verb": (
        "Borvex closes Eastmere copper mine|Some 800 workers lose their jobs.",
        "Borvex shuts Eastmere copper mine|The mine had 800 workers.",
    ),
    "kindred noun": (
        "Ferry sinks off Kessara coast in storm|Eighty were aboard.",
        "Boat sinks off Kessara coast in storm|There were eighty people aboard.",
    ),
    "one step in other words": (
        "Man arrested over knife attack at Dunmarrow station|Police held him after three people were hurt.",
        "Police detain suspect in Dunmarrow station knife attack|Three people were hurt in the attack.",
    ),
    "step told in the summary": (
        "Edda Voss hid losses at Kessara Savings, jury says|The banker was convicted of fraud on Monday.",
        "Banker Edda Voss found guilty of fraud|She hid losses at Kessara Savings, a jury said.",
    ),
    "both look ahead": (
        "Borvex to close its Eastmere copper mine|The mine's 800 workers will lose their jobs in June.",
        "Borvex will shut Eastmere copper mine in June|Some 800 workers are to lose their jobs.",
    ),
    "a name for a name": (
        "Quillon recalls Fold 3 phones over battery fires|Quillon said that 40,000 phones could overheat.",
        "Phone maker recalls Fold 3 over battery fires|Quillon is taking back 40,000 phones that overheat.",
    ),
}
