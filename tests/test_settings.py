import re

import pytest

from harness.model.errors import InputError
from harness.storage.settings import SettingsFinder, variables_of


def test_lower_files_win_tables_merge_and_flags_win_over_both(project, monkeypatch):
    project.write(
        "pyproject.toml", '[tool.harness]\napp = "a:b"\ntimeout = 1\nenv = { A = "1", B = "1" }'
    )
    project.write(
        "c/harness.toml",
        b'\xef\xbb\xbfcommand = "x {port}"\r\nvariables = { T = "a", U = "a" }\r\n',
    )
    project.write("c/d/harness.toml", 'env = { B = "2" }\ntimeout = 2')
    monkeypatch.setenv("T", "real")
    settings = SettingsFinder().for_folder(project.path / "c/d")
    assert (settings.app, settings.command, settings.timeout) == ("", "x {port}", 2)
    assert settings.env == {"A": "1", "B": "2"}
    assert [variables_of(settings)[name] for name in "TU"] == ["real", "a"]
    assert (
        SettingsFinder({"url": "http://h"}).for_folder(project.path / "c/d").replica == "http://h"
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Reset = 'none'", "Did you mean `reset`?"),
        ("timeout = '5'", "`timeout` must be seconds"),
        ("timeout = nan", "`timeout` must be seconds"),
        ("reset = '/reset'", "`reset` must be"),
        ("format = 3", "upgrade"),
        ("[tool.harness]\napp = 'a:b'", "no [tool.harness] header"),
        ("app = 'a:b'\nurl = 'http://h'", "Keep one"),
        ("app = ", "broken TOML"),
        ("[noise.a]\njson = '$.a'", "`shape` or `matches`"),
        ("[noise.a]\njson = 'a'\nshape = 'uuid'", "must start with $"),
        ("[noise.a]\npattern = '('\nshape = 'uuid'", "regular expression is broken"),
        ("[noise.a]\nheadr = 'A'", "[noise.a]: unknown setting `headr`. Did you mean `header`?"),
        ("[accept.a]\njson = '$.a'\noracle = '1'\nreplica = '2'", "needs a `reason`"),
    ],
)
def test_a_wrong_setting_names_its_file(project, text, cause):
    project.write("pyproject.toml", "[tool.harness]")
    project.write("c/harness.toml", text)
    with pytest.raises(InputError, match=r"c/harness\.toml.*" + re.escape(cause)):
        SettingsFinder().for_folder(project.path / "c")
