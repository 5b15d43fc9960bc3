"""The real Claude Code, Codex and OpenCode, each with a scratch home and a scripted model on loopback."""

import json
import os
import shlex
import subprocess
from pathlib import Path

from tests.llm import streams
from tests.needs import program

LOGIN = "made-up-login"


class RealClient:
    """`calls` are the tool calls that the model makes, one for each request. After them it says "Done."."""

    name = ""

    def __init__(self, env, server):
        self.env = env
        self.home = Path(env["HOME"])
        self.server = server
        self.calls = []
        self.other_answer = lambda body: "Done."  # to a request that is no part of a conversation
        server.script = self.answer

    def run(self, folder, *arguments):
        done = subprocess.run(
            [program(self.name), *arguments],
            cwd=folder,
            env=self.env | {"PWD": str(folder)},
            input="",
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert done.returncode == 0, done
        return done.stdout + done.stderr

    def converse(self, folder, prompt, calls=()):
        """Hold one conversation, and return its requests to the model as JSON texts."""
        self.calls = list(calls)
        earlier = len(self.server.requests)
        self.output = self.run(folder, *self.arguments(folder, prompt))
        bodies = [request.body for request in self.server.requests[earlier:]]
        return [json.dumps(body) for body in bodies if self.is_conversation(body)]

    def is_conversation(self, body):
        """Whether a request belongs to the conversation, unlike one for a title or one of memhelper's own."""
        return len(body.get("tools") or ()) > 1

    def answer(self, body):
        if not self.is_conversation(body):
            return self.text(self.other_answer(body))
        if self.calls:
            return self.tool_call(f"call_{len(self.calls)}", *self.calls.pop(0))
        return self.text("Done.")

    def log_in(self):
        """Leave a made-up login in the scratch home, with which memhelper's own calls reach the scripted model."""
        raise NotImplementedError


class ClaudeCode(RealClient):
    name = "claude"

    def __init__(self, env, server):
        model = {"ANTHROPIC_BASE_URL": server.origin, "ANTHROPIC_AUTH_TOKEN": "scripted"}
        super().__init__(env | model | {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}, server)

    def log_in(self):
        del self.env["ANTHROPIC_AUTH_TOKEN"]
        login = {"claudeAiOauth": {"accessToken": LOGIN, "expiresAt": 4102444800000, "scopes": ["user:inference"]}}
        (self.home / ".claude").mkdir(exist_ok=True)
        (self.home / ".claude/.credentials.json").write_text(json.dumps(login))

    def arguments(self, folder, prompt):
        events = ["--output-format", "stream-json", "--verbose", "--include-hook-events"]
        return ["-p", prompt, *events, "--allowedTools", "Edit,mcp__memhelper,mcp__plugin_memhelper_memhelper"]

    def text(self, text):
        return streams.messages(text)

    def tool_call(self, number, tool, given):
        reply = streams.messages(json.dumps(given), tool=tool)
        reply.body = reply.body.replace('_1"', f'_{number}"')  # each message and call needs its own id
        return reply

    def edits(self, file, *replacements):
        named = {"file_path": str(file)}
        changes = [("Edit", named | {"old_string": old, "new_string": new}) for old, new in replacements]
        return [("Read", named), *changes]

    def memhelper(self, tool, given):
        return f"mcp__memhelper__{tool}", given

    def hook_failures(self):
        events = [json.loads(line) for line in self.output.splitlines() if line.startswith("{")]
        answers = [event for event in events if event.get("subtype") == "hook_response"]
        return [answer for answer in answers if answer["outcome"] != "success"]


class Codex(RealClient):
    name = "codex"

    def __init__(self, env, server):
        super().__init__(env, server)
        self.settings = self.home / ".codex/config.toml"
        self.settings.parent.mkdir()
        self.settings.write_text(
            'model_provider = "local"\nanalytics.enabled = false\nfeatures.plugins = false\n'
            f'[model_providers.local]\nname = "local"\nbase_url = "{server.url}"\n'
        )

    def log_in(self):
        """memhelper's calls ignore Codex's settings, so a script in front of it names the scripted model."""
        (self.home / ".codex/auth.json").write_text(json.dumps({"OPENAI_API_KEY": LOGIN}))
        provider = f'{{name="front", base_url="{self.server.url}", requires_openai_auth=true}}'
        settings = shlex.join(["-c", "model_provider=front", "-c", f"model_providers.front={provider}"])
        script = self.home / "bin/codex"
        script.parent.mkdir()
        script.write_text(
            f'#!/bin/sh\n[ "$1" != exec ] || {{ shift; set -- exec {settings} "$@"; }}\nexec {program("codex")} "$@"\n'
        )
        script.chmod(0o755)
        self.env["PATH"] = f"{script.parent}{os.pathsep}{self.env['PATH']}"

    def arguments(self, folder, prompt):
        self._trust(folder)
        return ["exec", "--sandbox", "workspace-write", prompt]

    def _trust(self, folder):
        """Do what a person does when Codex asks about the folder, and then under /hooks."""
        top = next(each for each in (folder, *folder.parents) if (each / ".git").exists())
        self._add_table(f'[projects."{top}"]', 'trust_level = "trusted"')
        for hook in self._hooks(folder):
            self._add_table(f'[hooks.state."{hook["key"]}"]', f'trusted_hash = "{hook["currentHash"]}"')

    def _add_table(self, heading, line):
        text = self.settings.read_text()
        if heading not in text:
            self.settings.write_text(f"{text}\n{heading}\n{line}\n")

    def _hooks(self, folder):
        hello = {"clientInfo": {"name": "test", "version": "1"}}
        questions = (("initialize", hello), ("hooks/list", {"cwds": [str(folder)]}))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([program("codex"), "app-server"], env=self.env, cwd=folder, **pipes) as codex:
            for number, (method, params) in enumerate(questions):
                print(json.dumps({"id": number, "method": method, "params": params}), file=codex.stdin, flush=True)
                answer = next(each for each in map(json.loads, codex.stdout) if each.get("id") == number)
        found = answer["result"]["data"][0]
        assert not found["warnings"] and not found["errors"], found
        return found["hooks"]

    def is_conversation(self, body):
        return any(item.get("tools") for item in body["input"])

    def text(self, text):
        return streams.responses(text)

    def tool_call(self, number, tool, given):
        if tool == "apply_patch":
            script = f"text(await tools.apply_patch({json.dumps(given)}))"
            call = {"type": "custom_tool_call", "call_id": number, "name": "exec", "input": script}
        else:
            named = {"namespace": "mcp__memhelper", "name": tool}
            call = {"type": "function_call", "call_id": number, **named, "arguments": json.dumps(given)}
        done = {"type": "response.output_item.done", "output_index": 0, "item": call}
        reply = streams.responses("Working.")
        reply.body = f"event: {done['type']}\ndata: {json.dumps(done)}\n\n{reply.body}"
        return reply

    def edits(self, file, *replacements):
        patch = "*** Begin Patch\n*** Update File: {}\n@@\n-    {}\n+    {}\n*** End Patch"
        return [("apply_patch", patch.format(file, old, new)) for old, new in replacements]

    def memhelper(self, tool, given):
        return tool, given

    def hook_failures(self):
        return [line for line in self.output.splitlines() if line.startswith("hook: ") and "Failed" in line]


class OpenCode(RealClient):
    name = "opencode"

    def __init__(self, env, server):
        switches = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD")
        super().__init__(env | {f"OPENCODE_DISABLE_{name}": "1" for name in switches}, server)
        self.env["npm_config_offline"] = "true"  # it would fetch a package of types for plugins, which ours needs not
        local = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": server.url}, "models": {"scripted": {}}}
        settings = self.home / ".config/opencode/opencode.json"
        settings.parent.mkdir(parents=True)
        settings.write_text(json.dumps({"model": "local/scripted", "provider": {"local": local}}))

    def log_in(self):
        file = Path(self.env["XDG_DATA_HOME"], "opencode/auth.json")
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps({"local": {"type": "api", "key": LOGIN}}))

    def arguments(self, folder, prompt):
        return ["run", "--print-logs", "--log-level", "ERROR", "--title", "Test", prompt]

    def text(self, text):
        return streams.chat(text)

    def tool_call(self, number, tool, given):
        function = {"name": tool, "arguments": json.dumps(given)}
        delta = {"role": "assistant", "tool_calls": [{"index": 0, "id": number, "function": function}]}
        return streams.stream({"id": "1", "choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls"}]})

    def edits(self, file, *replacements):
        named = {"filePath": str(file)}
        changes = [("edit", named | {"oldString": old, "newString": new}) for old, new in replacements]
        return [("read", named), *changes]

    def memhelper(self, tool, given):
        return f"memhelper_{tool}", given

    def hook_failures(self):
        return [line for line in self.output.splitlines() if "ERROR" in line and "memhelper.js" in line]


CLIENTS = {client.name: client for client in (ClaudeCode, Codex, OpenCode)}
