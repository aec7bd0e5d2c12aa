"""`premsel mcp`, with the official SDK's client."""

import asyncio
import json
import os

import pytest
from conftest import LIBRARY, command, refusal

mcp = pytest.importorskip("mcp", reason="the `mcp` extra is not installed")


def converse(arguments, *calls):
    """The tools that the server lists, and the result of each call."""

    async def talk():
        program, *rest = command("mcp", *arguments)
        async with mcp.Client(
            mcp.StdioServerParameters(command=program, args=rest, env=dict(os.environ))
        ) as client:
            return (await client.list_tools()).tools, [await client.call_tool(*call) for call in calls]

    return asyncio.run(talk())


def test_an_assistant_searches_explains_and_proves_on_a_corpus():
    goal = "![A, B]: subset(power(meet(A, B)), power(A))"
    tools, (found, why, proved, wrong, unknown) = converse(
        ["--corpus", LIBRARY],
        ("search", {"goal": goal, "n": 8}),
        ("explain", {"goal": goal, "premise": "power_mono"}),
        ("prove", {"goal": goal, "check": True}),
        ("prove", {"goal": "subset(a,"}),
        ("explain", {"goal": goal, "premise": "nothing"}),
    )
    assert [tool.name for tool in tools] == ["search", "explain", "prove"] and all(
        it.description for it in tools
    )
    listed = {it["name"]: it["statement"] for it in found.structured_content["result"]}
    assert len(listed) == 8 and listed["power_mono"] == why.structured_content["statement"]
    result = json.loads(proved.content[0].text)
    assert (result["status"], result["check"]) == ("Theorem", "confirmed") and "$false" in result["proof"]
    assert wrong.is_error and "is it cut off?" in wrong.content[0].text
    assert unknown.is_error and "no fact `nothing`" in unknown.content[0].text


def test_it_needs_one_source():
    assert "either --corpus" in refusal("mcp") and "either --corpus" in refusal(
        "mcp", "--corpus", LIBRARY, "--lean", "."
    )
