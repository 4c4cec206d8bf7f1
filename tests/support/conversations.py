"""Builds transcripts in the formats of Claude Code and Codex."""

import json


def save(path, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def encoded(*rows):
    return [json.dumps(row).encode() + b"\n" for row in rows]


class claude:
    @staticmethod
    def user(content, **fields):
        return {"type": "user", "message": {"role": "user", "content": content}, **fields}

    @staticmethod
    def typed(content):
        return claude.user(content, origin={"kind": "human"}, promptSource="typed")

    @staticmethod
    def queued(text, mode="prompt", kind="human"):
        attachment = {"type": "queued_command", "prompt": text, "commandMode": mode, "origin": {"kind": kind}}
        return {"type": "attachment", "attachment": attachment}

    @staticmethod
    def assistant(block, **fields):
        return {"type": "assistant", "message": {"role": "assistant", "content": [block]}, **fields}

    @staticmethod
    def says(text):
        return claude.assistant({"type": "text", "text": text})

    @staticmethod
    def thinks(text):
        return claude.assistant({"type": "thinking", "thinking": text})

    @staticmethod
    def calls(tool, arguments, call="t1", **fields):
        return claude.assistant({"type": "tool_use", "id": call, "name": tool, "input": arguments}, **fields)

    @staticmethod
    def result(output, call="t1", **fields):
        return claude.user([{"type": "tool_result", "tool_use_id": call, "content": output}], **fields)

    @staticmethod
    def ran(command, output, call="t1"):
        return [claude.calls("Bash", {"command": command}, call), claude.result(output, call)]


class codex:
    @staticmethod
    def meta(**fields):
        return {"type": "session_meta", "payload": {"id": "root", "session_id": "root", "cwd": "/p", **fields}}

    @staticmethod
    def child(name="kid", parent="root"):
        return codex.meta(id=name, thread_source="subagent", parent_thread_id=parent)

    @staticmethod
    def event(**payload):
        return {"type": "event_msg", "payload": payload}

    @staticmethod
    def typed(text):
        item = {"type": "UserMessage", "content": [{"type": "text", "text": text}]}
        return codex.event(type="item_completed", item=item)

    @staticmethod
    def item(metadata=None, **payload):
        return {"type": "response_item", "payload": payload, "metadata": metadata or {}}

    @staticmethod
    def message(role, text, kind="unknown", **metadata):
        kinds = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": [kind]}}
        return codex.item(metadata, type="message", role=role, content=[{"type": "input_text", "text": text}], **kinds)

    @staticmethod
    def calls(tool, call="c1", **arguments):
        return codex.item(type="function_call", name=tool, arguments=json.dumps(arguments), call_id=call)

    @staticmethod
    def result(output, call="c1"):
        return codex.item(type="function_call_output", call_id=call, output=output)

    @staticmethod
    def ran(command, output):
        preamble = "Chunk ID: 0a\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n"
        return [codex.calls("exec_command", cmd=command), codex.result(preamble + output)]
