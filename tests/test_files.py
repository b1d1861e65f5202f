"""Writing a file keeps what its owner set up."""

from harness.storage.files import write_whole


def test_a_file_keeps_its_mode_and_its_link(tmp_path):
    shared, link = tmp_path / "shared.toml", tmp_path / "cassettes/harness.toml"
    shared.write_text("old")
    shared.chmod(0o600)
    link.parent.mkdir()
    link.symlink_to("../shared.toml")
    write_whole(link, "new")
    assert (link.is_symlink(), shared.read_text()) == (True, "new")
    assert shared.stat().st_mode & 0o777 == 0o600
    assert sorted(each.name for each in tmp_path.rglob("*.*")) == ["harness.toml", "shared.toml"]
