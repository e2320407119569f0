"""The addresses that medsel adds to Streamlit's."""

import logging
from importlib.resources import files
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from medsel_core.errors import InputError
from medsel_core.ui.server.guard import visitor_of
from medsel_core.ui.state.workspace import workspace_of

_PRIVATE = {"Cache-Control": "no-store"}
_GONE = "This download has ended, or belongs to another browser. Go back to medsel and refresh the page."


def download(request: Request) -> Response:
    """Looked up in the study of the browser that asks, so an address is worth nothing to another."""
    own = workspace_of(visitor_of(request.cookies))
    offered = own.study.downloads.get(request.path_params["key"]) if own else None
    if own is None or offered is None:
        return PlainTextResponse(_GONE, 404, _PRIVATE)
    study = own.study
    try:
        content = offered.make()
    except InputError as error:
        return PlainTextResponse(str(error), 422, _PRIVATE)
    except Exception:
        logging.getLogger("medsel").exception("A download failed")
        return PlainTextResponse("medsel met a fault of its own; the console says where it happened.", 500, _PRIVATE)
    if not study.downloads:  # cleared while the file was made
        return PlainTextResponse(_GONE, 404, _PRIVATE)
    disposition = {"Content-Disposition": f"attachment; filename*=utf-8''{quote(offered.file_name, safe='')}"}
    return Response(content, headers=_PRIVATE | disposition, media_type="application/octet-stream")


def tabs_script(request: Request) -> Response:
    return Response((files("medsel_core.ui") / "tabs.js").read_bytes(), media_type="text/javascript")


ROUTES = [Route("/download/{key}", download), Route("/tabs.js", tabs_script)]
