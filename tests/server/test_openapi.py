import subprocess

from memhelper.server.tools import TOOLS
from tests.home import PROGRAMS
from tests.server.serving import add_token, served


def test_schemathesis_finds_no_fault(home):
    home.note("dog", "The dog is called Roger.")
    token = add_token(home, "tester", "--allow-propose", "--allow-erase")
    with served(home, "--allow-propose", "--worker") as server:
        described = server.request("GET", "/openapi.json").json["paths"]
        for name in ("grab", "inject", "show", "check", "propose"):
            schema = described[f"/api/{name}"]["post"]["requestBody"]["content"]["application/json"]["schema"]
            for_programs = {"conversation"} if name == "inject" else set()
            assert schema["properties"].keys() == TOOLS[name].arguments.keys() | for_programs
        command = [PROGRAMS / "schemathesis", "run", f"{server.url}/openapi.json", "--checks", "all"]
        command += ["--header", f"Authorization: Bearer {token}", "--phases", "fuzzing", "--max-examples", "10"]
        ran = subprocess.run(
            [*command, "--generation-deterministic"], cwd=home.root.parent, capture_output=True, text=True
        )
    assert ran.returncode == 0, ran.stdout
    assert f"Tested: {len(described)}" in ran.stdout
