import logging
import shutil

from memhelper import Memhelper
from memhelper.log import open_log


def test_two_stores_in_one_process_keep_their_own_logs(tmp_path):
    stores = {}
    for name in ("ann", "bob"):
        (tmp_path / f"{name}.yaml").write_text(f"output: {name}-memory\n")
        stores[name] = Memhelper(tmp_path / f"{name}.yaml", tmp_path / f"{name}.log")
    for memory in stores.values():
        memory.grab("anything")
    ann, bob = ((tmp_path / f"{name}.log").read_text() for name in stores)
    assert "ann-memory" in ann and "bob-memory" not in ann
    assert "bob-memory" in bob and "ann-memory" not in bob
    assert not logging.getLogger("memhelper").handlers


def test_a_removed_log_folder_is_made_again(tmp_path):
    log = open_log(tmp_path / "logs/worker.log")
    shutil.rmtree(tmp_path / "logs")
    log.info("Still here.")
    assert (tmp_path / "logs/worker.log").read_text().endswith(" INFO Still here.\n")


def test_a_log_that_cannot_be_written_goes_to_standard_error(tmp_path, capsys):
    log = open_log(tmp_path / "logs/worker.log")
    shutil.rmtree(tmp_path / "logs")
    (tmp_path / "logs").write_text("a file in the folder's place")
    log.warning("Still here.")
    assert "WARNING Still here. (The log" in capsys.readouterr().err


def test_a_traceback_is_indented_and_redacted(tmp_path):
    key = "ghp_" + "a1B2" * 9
    try:
        raise KeyError(key)
    except KeyError as error:
        open_log(tmp_path / "log").exception("A step failed.", error)
    first, *trace = (tmp_path / "log").read_text().splitlines()
    assert first.endswith("ERROR A step failed.")
    assert all(line.startswith("    ") for line in trace)
    assert "test_logs.py" in trace[1] and "KeyError" in trace[-1] and key not in trace[-1]
