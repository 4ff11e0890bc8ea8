import json
import pickle

import pytest

from guard.errors import GuardedReadError, read_guarded


class ConfigError(GuardedReadError):
    def __init__(self, *, path, reason):
        super().__init__(path, f"bad configuration: {reason}")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "config.json"


def test_returns_what_the_parser_made(file):
    file.write_bytes('["é"]'.encode())
    assert read_guarded(file, json.loads) == ["é"]
    assert read_guarded(str(file), len, mode="bytes") == 6


@pytest.mark.parametrize(
    ("content", "cause"), [(None, FileNotFoundError), (b"\xff", UnicodeDecodeError), (b"{", json.JSONDecodeError)]
)
def test_an_expected_failure_names_the_file(file, content, cause):
    if content is not None:
        file.write_bytes(content)
    with pytest.raises(ConfigError) as caught:
        read_guarded(file, json.loads, errors=(json.JSONDecodeError,), error_cls=ConfigError)
    assert isinstance(caught.value.__cause__, cause)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.path, error.reason) == (str(file), str(caught.value))
    assert error.reason.count(str(file)) == 1


def test_a_folder_cannot_be_read(tmp_path):
    with pytest.raises(GuardedReadError, match="cannot read"):
        read_guarded(tmp_path, str)


def test_any_other_failure_is_a_bug(file):
    file.write_text("{}")
    with pytest.raises(KeyError):
        read_guarded(file, lambda text: json.loads(text)["name"], errors=(json.JSONDecodeError,))


def test_an_unknown_mode_is_refused(file):
    with pytest.raises(ValueError, match="'text' or 'bytes'"):
        read_guarded(file, str, mode="w")
