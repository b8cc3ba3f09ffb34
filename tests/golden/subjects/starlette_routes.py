# gen-tests: --max-executions 1500
"""A calculator."""

from starlette.applications import Starlette
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.routing import Route


async def double(request):
    number = request.path_params["number"]
    if request.query_params.get("format") == "text":
        return PlainTextResponse(str(2 * number))
    return JSONResponse({"result": 2 * number})


async def divide(request):
    terms = await request.json()
    if terms["divisor"] == 0:
        return JSONResponse({"error": "division by zero"}, status_code=400)
    return JSONResponse({"result": terms["dividend"] // terms["divisor"]})


def create_app():
    routes = [Route("/double/{number:int}", double), Route("/divide", divide, methods=["POST"])]
    return Starlette(routes=routes)
