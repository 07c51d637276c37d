"""Files that are the same for everyone, signed in or not."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from aggregator.web.assets import asset_path, load_asset
from aggregator.web.paths import root_of

router = APIRouter()


@router.get("/static/{name}")
async def static_file(name: str, v: str = "") -> Response:
    asset = load_asset(name)
    lifetime = "max-age=31536000, immutable" if v == asset.version else "max-age=604800"
    return Response(asset.body, media_type=asset.media_type, headers={"Cache-Control": f"public, {lifetime}"})


@router.get("/favicon.ico")
async def favicon() -> Response:
    return await static_file("logo-192.png")


@router.get("/manifest.webmanifest")
async def manifest(request: Request) -> Response:
    """What a browser needs to install the site as an app."""
    root = root_of(request)
    icons = [
        {"src": root + asset_path(name), "sizes": f"{size}x{size}", "type": "image/png", "purpose": purpose}
        for name, size, purpose in (
            ("logo-192.png", 192, "any"),
            ("logo-512.png", 512, "any"),
            ("logo-square.png", 512, "maskable"),
        )
    ]
    described = {
        "name": "Aggregator",
        "description": "Your feeds, with each story once.",
        "start_url": f"{root}/",
        "scope": f"{root}/",
        "display": "standalone",
        "background_color": "#fdfcfa",
        "theme_color": "#fdfcfa",
        "icons": icons,
    }
    return JSONResponse(described, media_type="application/manifest+json")
