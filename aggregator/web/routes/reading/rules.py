"""Listing, trying and saving rules."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel

from aggregator.api.dependencies import AppDatabase
from aggregator.clock import utc_now
from aggregator.errors import InputError
from aggregator.reading.rules import Preview, apply_to_stored, bring_back_unmuted, preview
from aggregator.search.rules import Action, Condition, Field, Rule
from aggregator.store.engine.database import Database
from aggregator.store.outputs.destinations import list_destinations
from aggregator.store.reading.rules import delete_rule, get_rule, list_rules, save_rule
from aggregator.web.access.visitor import Reader
from aggregator.web.rendering import redirect, render
from aggregator.web.wording import plural

router = APIRouter()


class RuleForm(BaseModel):
    field: Field = Field.TITLE
    pattern: str = ""
    is_regex: bool = False
    negated: bool = False
    subscription: int = 0  # every feed
    action: Action = Action.MUTE
    tag: str = ""
    destination: int = 0
    on_stored: bool = False
    save: bool = False  # else the form asks for a preview

    def rule(self, rule_id: int = 0) -> Rule:
        condition = Condition(
            self.field, self.pattern, self.is_regex, self.negated, self.subscription or None
        )
        return Rule(condition, self.action, self.tag, rule_id, destination_id=self.destination or None)


@router.get("/rules")
def rules_page(request: Request, user: Reader, database: AppDatabase) -> Response:
    with database.read() as db:
        rules = list_rules(db, user.id)
    return render(request, "rules/list.html", rules=rules, destinations=_destinations(request))


@router.get("/rules/new")
def new_rule(
    request: Request, user: Reader, database: AppDatabase, form: Annotated[RuleForm, Query()]
) -> Response:
    if not form.pattern:
        return _editor(request, form.rule())
    return _try_out(request, database, user.id, form.rule())


@router.get("/rules/{rule_id:int}")
def stored_rule(request: Request, user: Reader, database: AppDatabase, rule_id: int) -> Response:
    with database.read() as db:
        rule = get_rule(db, user.id, rule_id)
    return _try_out(request, database, user.id, rule)


@router.post("/rules/new")
def add(request: Request, user: Reader, database: AppDatabase, form: Annotated[RuleForm, Form()]) -> Response:
    return _submit(request, database, user.id, form, None)


@router.post("/rules/{rule_id:int}")
def change(
    request: Request, user: Reader, database: AppDatabase, rule_id: int, form: Annotated[RuleForm, Form()]
) -> Response:
    with database.read() as db:
        old = get_rule(db, user.id, rule_id)
    return _submit(request, database, user.id, form, old)


@router.post("/rules/{rule_id:int}/delete")
def delete(request: Request, user: Reader, database: AppDatabase, rule_id: int) -> Response:
    with database.write() as db:
        old = delete_rule(db, user.id, rule_id)
    return redirect(request, "/rules", "Rule deleted." + _bring_back(database, user.id, old))


def _submit(request: Request, database: Database, user_id: int, form: RuleForm, old: Rule | None) -> Response:
    rule = form.rule(old.id if old else 0)
    if not form.save:
        return _try_out(request, database, user_id, rule, form.on_stored)
    try:
        with database.read() as db:
            preview(db, user_id, rule.condition)  # refuses a rule that is too slow on this user's items
        with database.write() as db:
            rule = save_rule(db, user_id, rule)
    except InputError as error:
        return _editor(request, rule, form.on_stored, error=str(error))
    notice = "Rule saved." + _bring_back(database, user_id, old)
    if form.on_stored:
        notice += f" It matched {plural(apply_to_stored(database, user_id, rule, utc_now()), 'stored item')}."
    return redirect(request, "/rules", notice)


def _try_out(
    request: Request, database: Database, user_id: int, rule: Rule, on_stored: bool = False
) -> Response:
    try:
        with database.read() as db:
            found = preview(db, user_id, rule.condition)
    except InputError as error:
        return _editor(request, rule, on_stored, error=str(error))
    return _editor(request, rule, on_stored, found=found)


def _editor(
    request: Request, rule: Rule, on_stored: bool = False, *, found: Preview | None = None, error: str = ""
) -> Response:
    status = 400 if error else 200
    return render(
        request,
        "rules/edit.html",
        status,
        rule=rule,
        on_stored=on_stored,
        found=found,
        error=error,
        destinations=_destinations(request),
    )


def _destinations(request: Request) -> dict[int, str]:
    with request.app.state.database.read() as db:
        return {each.id: each.choices.name for each in list_destinations(db, request.state.user.id)}


def _bring_back(database: Database, user_id: int, old: Rule | None) -> str:
    count = bring_back_unmuted(database, user_id) if old and old.action is Action.MUTE else 0
    return f" {plural(count, 'muted item')} came back." if count else ""
