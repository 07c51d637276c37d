"""The briefing."""

from tests.support.walk import Route

ROUTES = [
    Route("GET /briefing"),
    Route("GET /front"),
    Route("GET /briefing/rest"),
    Route("POST /briefing/mark/{mark}", values=lambda world: {"mark": "read", "stories": world.story_id}),
    Route("POST /briefing/next", values=lambda world: {"stories": world.story_id}),
    Route("POST /briefing/length", values=lambda world: {"length": 10}),
    Route("POST /briefing/like/{entry_id}/{wanted}", values=lambda world: {"wanted": "more"}),
    Route("POST /briefing/like/undo", values=lambda world: {"word": "comet", "was": "0.3"}),
]
