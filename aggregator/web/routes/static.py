"""Files that are the same for everyone, signed in or not."""

from fastapi import APIRouter, Response

from aggregator.web.assets import load_asset

router = APIRouter()


@router.get("/static/{name}")
async def static_file(name: str, v: str = "") -> Response:
    asset = load_asset(name)
    lifetime = "max-age=31536000, immutable" if v == asset.version else "max-age=604800"
    return Response(asset.body, media_type=asset.media_type, headers={"Cache-Control": f"public, {lifetime}"})
