"""The protocol's descriptions of itself, made from the message types: `help` and JSON Schema."""

from typing import Any, get_args

import msgspec

from net.protocol import PROTOCOL_VERSION
from net.protocol.messages import AnyMessage
from net.protocol.requests import AnyRequest

_HOW_TO_PLAY = """\
Send one JSON object a line. To start a game:
  {"type":"create","rules":"tictactoe"}
The reply has a code and a game_id. Your opponent sends:
  {"type":"join","code":"CODE"}
Then take turns, X first. Cells count from 1, left to right, top row first:
  {"type":"move","game_id":"GAME_ID","cell":5}
Requests and their fields (? is optional):"""


def help_text() -> str:
    lines = [_HOW_TO_PLAY]
    for kind in get_args(AnyRequest):
        fields = ", ".join(
            field.name + ("" if field.required else "?")
            for field in msgspec.structs.fields(kind)
            if field.name != "id"
        )
        lines.append(f"  {kind.__struct_config__.tag}({fields}): {kind.__doc__}")
    return "\n".join(lines)


def json_schema() -> dict[str, Any]:
    (request, message), definitions = msgspec.json.schema_components([AnyRequest, AnyMessage])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"inarow line protocol, version {PROTOCOL_VERSION}",
        "anyOf": [{"$ref": "#/$defs/Request"}, {"$ref": "#/$defs/Message"}],
        "$defs": {"Request": request, "Message": message, **definitions},
    }


if __name__ == "__main__":
    print(msgspec.json.format(msgspec.json.encode(json_schema())).decode())
