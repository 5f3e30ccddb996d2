import os
import signal
import subprocess
import sys

import pytest

from melthoen import MelthoenError
from melthoen.output_files import check_writable, write_file

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, links and resource limits")


def python(code, folder):
    code = f"from melthoen.output_files import write_file\n{code}"
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)


def test_it_makes_folders_and_leaves_nothing_else(tmp_path):
    path = tmp_path / "a b" / "存档.json"
    check_writable(path)
    assert list(tmp_path.iterdir()) == []
    write_file(path, "Łęg\n")
    assert path.read_bytes() == "Łęg\n".encode()
    assert list(path.parent.iterdir()) == [path]


@posix
def test_a_link_and_permissions_are_kept(tmp_path):
    (real := tmp_path / "real").write_text("old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to(real)
    write_file(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o640,
    )


@posix
def test_a_named_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_file(pipe, "through")
    assert (os.read(reader, 100), pipe.is_fifo()) == (b"through", True)
    os.close(reader)


@pytest.mark.parametrize("attempt", [check_writable, lambda path: write_file(path, "x")])
@pytest.mark.parametrize(
    ("name", "cause"),
    [("", "folder"), ("new/", "folder"), ("file/inner", "directory"), ("x" * 300, "too long")],
)
@posix
def test_a_path_that_cannot_be_written_is_named(tmp_path, attempt, name, cause):
    (tmp_path / "file").write_text("kept")
    with pytest.raises(MelthoenError, match=f"cannot be written: .*{cause}"):
        attempt(f"{tmp_path}/{name}")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


@posix
def test_a_write_that_fails_halfway_leaves_the_earlier_file(tmp_path):
    (tmp_path / "save").write_text("earlier")
    done = python(
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "write_file('save', 'x' * 5000)",
        tmp_path,
    )
    assert "save cannot be written: file too large" in done.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@posix
def test_a_kill_during_a_write_leaves_the_earlier_file(tmp_path):
    (tmp_path / "save").write_text("earlier")
    done = python(
        "import os; os.fsync = lambda _: os.kill(os.getpid(), 9)\nwrite_file('save', 'x' * 5000)",
        tmp_path,
    )
    assert done.returncode == -signal.SIGKILL
    assert (tmp_path / "save").read_text() == "earlier"
