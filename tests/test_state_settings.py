"""A state's table that an earlier release took still loads."""

from harness.storage.settings import SettingsFinder


def test_a_command_may_have_max_rows(project):
    project.write("cassettes/harness.toml", '[state.dump]\ncommand = "true"\nmax_rows = 10\n')
    (state,) = SettingsFinder().for_folder(project.path / "cassettes").state
    assert state.name == "dump"
