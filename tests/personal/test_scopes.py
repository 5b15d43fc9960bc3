"""Which scope a repository has in the personal store, and how the store's config is edited."""

import shutil
import stat

import pytest

from memhelper.config import personal_config_file
from memhelper.errors import ConfigError
from memhelper.personal.scopes import learns_in, load_personal, scope_of
from memhelper.personal.settings import edit_personal, listed, register
from tests.home import Home


def repository(root):
    home = Home(root)
    home.commit()
    return home


def test_a_clone_has_one_scope_for_its_worktrees_and_another_of_the_same_name_has_its_own(tmp_path):
    shop = repository(tmp_path / "a/shop")
    other = repository(tmp_path / "b/shop")
    shop.git("worktree", "add", str(tmp_path / "feature"))
    assert load_personal() is None

    scope = register(tmp_path / "feature")

    personal = load_personal()
    assert scope.startswith("shop-")
    assert personal.is_personal
    assert personal.project_roots(scope) == [shop.root]
    assert scope_of(personal, shop.root / "src") == scope
    assert scope_of(personal, other.root) != scope
    assert learns_in(personal, tmp_path / "feature")
    assert not learns_in(personal, other.root)
    assert stat.S_IMODE(personal.base.stat().st_mode) == 0o700
    assert shop.git("status", "--porcelain") == ""


def test_the_scope_moves_with_the_clone_and_a_newcomer_at_the_old_place_gets_another(tmp_path):
    scope = register(repository(tmp_path / "shop").root)
    shutil.move(tmp_path / "shop", tmp_path / "store")
    assert scope_of(load_personal(), tmp_path / "store") == scope

    assert register(tmp_path / "store") == scope

    assert load_personal().project_roots(scope) == [tmp_path / "store"]
    assert scope_of(load_personal(), repository(tmp_path / "shop").root) != scope


def test_editing_the_config_keeps_a_persons_lines_and_never_leaves_it_broken(tmp_path):
    register(repository(tmp_path / "shop").root)
    file = personal_config_file()
    file.write_text(file.read_text() + "# my notes\ninput_files:\n  - ~/notes  # synced\npassages: yes")
    before = file.read_text()

    register(tmp_path / "shop")
    assert file.read_text() == before

    register(repository(tmp_path / "blog").root)
    config = edit_personal(
        lambda settings: {
            "input_files": [*listed(settings, "input_files"), {"path": "~/chats"}],
            "ai": {"provider": "codex", "daily_calls": 50},
        }
    )
    assert set(before.splitlines()) <= set(file.read_text().splitlines())
    assert [each.path for each in config.input_files] == ["~/notes", "~/chats"]
    assert len(config.projects) == 2
    assert config.ai.daily_calls == 50

    with pytest.raises(ConfigError, match="ai.provider"):
        edit_personal(lambda _: {"ai": {"provider": "nobody"}})
    assert load_personal().ai.provider == "codex"
