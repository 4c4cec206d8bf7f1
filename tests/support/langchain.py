"""A scripted model for LangChain's agents."""

from itertools import chain, count

from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage


class Scripted(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def model_calling(*calls):
    """Each call is a tool's name and its arguments."""
    asked = [{"name": name, "args": arguments, "id": f"c{n}"} for n, (name, arguments) in enumerate(calls)]
    endings = (AIMessage("done") for _ in count())
    return Scripted(messages=chain((AIMessage("", tool_calls=[each]) for each in asked), endings))


def results(state):
    return [message for message in state["messages"] if isinstance(message, ToolMessage)]


def heard(agent):
    state = agent.invoke({"messages": ["go"]})
    assert not state.get("__interrupt__")
    return [message.text for message in results(state)]
