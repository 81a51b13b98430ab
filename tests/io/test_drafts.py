import json
import os
import signal
import subprocess
import sys

import pytest

from pigraph.learning.errors import PiGraphError
from pigraph.learning.io.drafts import PREFIX, drafts, write_text

interrupted = pytest.importorskip("pigraph.tests.interrupted", reason="needs a Unix")
pytestmark = pytest.mark.xdist_group("drafts")
SLOW = ("animatic.mp4", "scene.glb", "boards.pdf", "shots.csv")  # they fail as the panel before them does


def earlier_files(root, name):
    names = interrupted.STORYBOARD if name in interrupted.STORYBOARD else [name]
    return {interrupted.folder_of(root, name) / each: f"The earlier {each}".encode() for each in names}


def run(fate, root, names):
    for name in names:
        for path, content in earlier_files(root, name).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    command = [sys.executable, "-B", "-m", interrupted.__name__, fate, root, *names]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, env=os.environ | {"TMPDIR": str(root)})
    return root, json.loads(done.stdout.splitlines()[-1]), done.stdout + done.stderr


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def killed(tmp_path_factory):
    return run("killed", tmp_path_factory.mktemp("killed"), interrupted.WRITERS)


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    return run("full", tmp_path_factory.mktemp("full"), [name for name in interrupted.WRITERS if name not in SLOW])


@pytest.mark.parametrize("name", interrupted.WRITERS)
def test_a_kill_in_the_middle_of_a_write_leaves_the_earlier_files_whole(killed, name):
    root, codes, said = killed
    assert codes[name] == -signal.SIGXFSZ, said
    found = files_in(interrupted.folder_of(root, name))
    assert {path: found[path] for path in found if not path.name.startswith(PREFIX)} == earlier_files(root, name)
    assert interrupted.ROOM in map(len, found.values())  # the draft that was cut off


@pytest.mark.parametrize("name", [name for name in interrupted.WRITERS if name not in SLOW])
def test_a_full_disk_is_a_refusal_that_leaves_only_the_earlier_files(full, name):
    root, codes, said = full
    folder = interrupted.folder_of(root, name)
    assert codes[name] == (0 if name == "cache.json" else 2), said
    assert name == "cache.json" or f"Refused {folder / name}: " in said
    assert files_in(folder) == earlier_files(root, name)


def test_no_file_takes_its_place_unless_all_can(tmp_path):
    write_text(tmp_path / "a.txt", "old")
    with pytest.raises(PiGraphError, match=r"b\.txt: cannot be written"), drafts() as pending:
        write_text(pending.of(tmp_path / "a.txt"), "new")
        pending.of(tmp_path / "b.txt")
    assert files_in(tmp_path) == {tmp_path / "a.txt": b"old"}


def test_a_refusal_names_the_file_and_not_its_draft(tmp_path):
    with pytest.raises(PiGraphError) as refusal, drafts() as pending:
        raise PiGraphError(f"{pending.of(tmp_path / 'a.png')}: is too small.")
    assert str(refusal.value) == f"{tmp_path / 'a.png'}: is too small."


def test_a_failure_to_read_is_not_blamed_on_what_is_written(tmp_path):
    with pytest.raises(FileNotFoundError), drafts() as pending:
        pending.of(tmp_path / "a.txt").write_bytes((tmp_path / "absent").read_bytes())


def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    write_text(real := tmp_path / "shared" / "words.txt", "old")
    real.chmod(0o600)
    (link := tmp_path / "words.txt").symlink_to(real)
    write_text(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)
