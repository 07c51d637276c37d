"""The protocols of sync apps."""

from fastapi import APIRouter

from aggregator.api import fever, greader

router = APIRouter()
router.include_router(greader.router)
router.include_router(fever.router)
