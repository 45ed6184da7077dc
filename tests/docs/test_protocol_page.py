import json
import re
from typing import get_args

import jsonschema

from net.protocol.errors import Reason
from net.protocol.requests import AnyRequest
from net.protocol.schema import json_schema
from tests.harness import ROOT

PAGE = (ROOT / "docs" / "protocol.md").read_text()
SCHEMA = json.loads((ROOT / "docs" / "protocol.schema.json").read_text())


async def test_the_opening_transcript_replays(server, connect):
    steps = re.findall(r"^(\w+) ([<>]) (\{.*)$", PAGE, re.MULTILINE)
    printed_id = re.search(r'"game_id":"(\w+)"', PAGE)[1]
    real_id = None
    peers = {name: await connect(server) for name in {name for name, _, _ in steps}}
    for name, direction, line in steps:
        jsonschema.validate(json.loads(line), SCHEMA)
        if direction == ">":
            peers[name].writer.write(line.replace(printed_id, real_id or "").encode() + b"\n")
        else:
            message = await peers[name].read()
            real_id = real_id or message["game_id"]
            assert message == json.loads(line.replace(printed_id, real_id))
    assert message["winner"] == "X"


def test_the_schema_file_is_current():
    assert json.loads(json.dumps(json_schema())) == SCHEMA, "run `make schema`"


def test_every_request_and_reason_is_documented():
    words = [kind.__struct_config__.tag for kind in get_args(AnyRequest)] + list(Reason)
    assert [word for word in words if f"`{word}`" not in PAGE] == []
