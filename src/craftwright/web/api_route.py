"""What all calls of the API share: a checked query, a choice of seat, and their cards as Markdown."""

import json
from collections.abc import Callable, Coroutine, Iterator
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse, Response

from craftwright.app.previews.preview import Changed
from craftwright.app.reports.done import Done
from craftwright.app.reports.log import Feed
from craftwright.campaign.work.rework import NeedsAnswer
from craftwright.core.errors import Malformed, listed, quoted
from craftwright.core.model import Report
from craftwright.core.names import nearest, printable
from craftwright.exchange.markdown import to_markdown, to_messages
from craftwright.web.asker import with_workers

CAMPAIGN = "campaign"
_FORMATS = ["json", "markdown", "discord"]
_FORMAT = {
    "name": "format",
    "in": "query",
    "description": "`markdown` gives the card as text. `discord` adds it to the JSON as `messages`.",
    "schema": {"type": "string", "enum": _FORMATS},
}
_SEAT = {
    "name": "seat",
    "in": "query",
    "description": "Act with only this character's rights.",
    "schema": {"type": "string"},
}


class ApiRoute(APIRoute):
    """An API call that refuses unknown query parameters, and handles `seat` and `format` for its endpoint."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._shared: list[Any] = [_SEAT] if CAMPAIGN in self.tags else []
        if self.response_model not in (None, str, list[str]):  # Every other answer is a report.
            self._shared.append(_FORMAT)
        self.openapi_extra = {"parameters": self._shared}

    def _declared_parameters(self) -> Iterator[str]:
        for parameter in self.dependant.query_params:
            kind = parameter.field_info.annotation
            if isinstance(kind, type) and issubclass(kind, BaseModel):
                yield from kind.model_fields
            else:
                yield parameter.alias

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer, own = super().get_route_handler(), list(self._declared_parameters())

        async def handle(request: Request) -> Response:
            query = request.query_params
            shared = [parameter["name"] for parameter in self._shared]
            _check_names(list(query), own + shared)
            if twice := next((name for name in shared if query.getlist(name)[1:]), None):
                raise Malformed(f"The {twice} is given twice.", "Give it once.", twice)
            if (form := query.get("format", "json")) not in _FORMATS:
                raise Malformed(
                    f"There is no format {quoted(form)}.", f"Give {listed(_FORMATS, 'or')}.", "format"
                )
            request.state.seat_asked = query.get("seat")
            rest = urlencode([pair for pair in query.multi_items() if pair[0] in own]).encode()
            try:
                checked = Request(request.scope | {"query_string": rest}, request.receive)  # type: ignore[operator]
                response = await with_workers(request, lambda: answer(checked))
            except Changed as changed:
                refusal = {"cause": changed.cause, "remedy": printable(changed.remedy), "field": "terms"}
                return JSONResponse(refusal | {"preview": changed.preview.model_dump(mode="json")}, 409)
            except NeedsAnswer as needed:
                refusal = {"cause": printable(needed.cause), "remedy": needed.remedy, "field": "then"}
                return JSONResponse(refusal | {"need": asdict(needed.need), "accepted": needed.accepted}, 422)
            if form == "json" or not response.body:
                return response
            return await run_in_threadpool(self._formatted, json.loads(bytes(response.body)), form)

        return handle

    def _formatted(self, body: dict[str, Any], form: str) -> Response:
        cards = [Report(card=body["card"]).card]
        if self.response_model in (Done, Feed):
            cards += self.response_model.model_validate(body).results_to_show
        if form == "markdown":
            return Response("\n".join(map(to_markdown, cards)), media_type="text/markdown")
        return JSONResponse(body | {"messages": to_messages(*cards)})


def _check_names(given: list[str], known: list[str]) -> None:
    for name in given:
        if name not in known:
            remedy = f"It takes {listed(known)}." if known else "It takes none."
            if close := nearest(name, known):
                remedy = f"Did you mean {listed(map(quoted, close), 'or')}?"
            raise Malformed(f"This call has no query parameter {quoted(name)}.", remedy, name)
