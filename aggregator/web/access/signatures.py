"""The installation's signer, for routes."""

from typing import Annotated

from fastapi import Depends, Request

from aggregator.signing import Signer


async def _signer(request: Request) -> Signer:
    signer: Signer = request.app.state.signer
    return signer


AppSigner = Annotated[Signer, Depends(_signer)]
