"""Tagging a story, and renaming and deleting tags."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from aggregator.api.dependencies import AppDatabase
from aggregator.errors import InputError
from aggregator.reading import tagging
from aggregator.store.reading.stories import get_story
from aggregator.web.access.visitor import Reader
from aggregator.web.forms.edits import Was
from aggregator.web.paths import Back
from aggregator.web.rendering import redirect, refuse, render

PAGE = "/settings/tags"

router = APIRouter()

Name = Annotated[str, Form()]


@router.post("/stories/{story_id}/tags")
def tag_story(
    story_id: int,
    request: Request,
    user: Reader,
    database: AppDatabase,
    back: Back,
    was: Was,
    tags: Annotated[str, Form(max_length=2000)] = "",
) -> Response:
    shown = str(was["tags"]).split(",") if "tags" in was else None
    with database.write() as db:
        story = get_story(db, user.id, story_id)
        problem = tagging.set_story_tags(db, user.id, story, tags.split(","), shown)
    return redirect(request, back, problem, failed=bool(problem))


@router.get(PAGE)
def show_tags(request: Request, _user: Reader) -> Response:
    return render(request, "settings/tags.html")


@router.post(f"{PAGE}/rename")
def rename(request: Request, user: Reader, database: AppDatabase, tag: Name, name: Name = "") -> Response:
    try:
        with database.write() as db:
            name = tagging.rename_tag(db, user.id, tag, name)
    except InputError as error:
        return refuse(request, PAGE, str(error))
    return redirect(request, PAGE, f"“{tag}” is now “{name}”.")


@router.post(f"{PAGE}/delete")
def delete(request: Request, user: Reader, database: AppDatabase, tag: Name) -> Response:
    try:
        with database.write() as db:
            warning = tagging.delete_tag(db, user.id, tag)
    except InputError as error:
        return redirect(request, PAGE, str(error), failed=True)
    return redirect(request, PAGE, f"Deleted “{tag}”. {warning}".strip())
