import bz2
import gzip
import io
import lzma
import os
import stat
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symkernel import InputError, check, load
from symkernel.problems import storage
from symkernel.problems.decoding import decoded
from symkernel.problems.problem_files import as_toml
from symkernel.problems.storage import read_text, write

posix = pytest.mark.skipif(os.name != "posix", reason="links, modes and pipes are those of POSIX")
TABLE = b"x,y\n1,2\n"


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.toml").write_text("old")
    return tmp_path / "old.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", ["é", "°C\n1\n", "y;ÄÖÜ;€\n1;2;3\n", "PAR1,PAR2\n", "", "1,2\n" * 5000 + "µ"], ids=len)
def test_encodings(text, encoding):
    assert decoded(text.encode(encoding), "t.csv") == text


@settings(derandomize=True)
@given(st.text("λ−°²µé€温𝜆x1*,;\n", max_size=12), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_a_code_page(text, encoding):
    assert decoded(text.encode(encoding), "t.csv") == text


def test_line_ends():
    assert decoded(b"a\r\nb\rc\n", "t.csv") == "a\nb\nc\n"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_problem_file_from_windows(tmp_path, encoding):
    text = '# Größe\r\nkernel = "é*x*y"\r\nvalues = { "é" = 3 }\r\nclaims = ["K(1, 2) == 6"]\r\n'
    (tmp_path / "p.toml").write_bytes(text.encode(encoding))
    assert check(load(tmp_path / "p.toml")).status == "holds"


def zipped(name):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(name, TABLE)
    return buffer.getvalue()


NOT_TEXT = {
    "Excel workbook": zipped("xl/workbook.xml"),
    "zip archive": zipped("t.csv"),
    "gzip archive": gzip.compress(TABLE),
    "bzip2 archive": bz2.compress(TABLE),
    "xz archive": lzma.compress(TABLE),
    "tar archive": tarfile.TarInfo("t.csv").tobuf(),
    "byte-order mark": TABLE.decode().encode("utf-16-le"),
}


@pytest.mark.parametrize("kind", NOT_TEXT)
def test_a_format_is_named_whatever_the_suffix(tmp_path, kind):
    with pytest.raises(InputError, match=kind):
        read_text(write(tmp_path / "t.csv", NOT_TEXT[kind]))


@settings(derandomize=True)
@given(st.dictionaries(st.text(max_size=4), st.lists(st.text('λ𝜆é\\u"\x7f\xa0\n') | st.text(), max_size=2), max_size=3))
def test_toml_reads_back_equal(table):
    keys = {"let": table}
    assert tomllib.loads(as_toml(keys)) == keys


@posix
@pytest.mark.parametrize("name", ["old.toml", "absent.toml"])
def test_a_link_is_written_through(old, name):
    (link := old.with_name("link.toml")).symlink_to(name)
    assert write(link, "new") == link
    assert link.is_symlink()
    assert old.with_name(name).read_text() == "new"


@posix
@pytest.mark.parametrize("mode", [0o600, 0o666, 0o755])
def test_the_mode_is_kept(old, mode):
    old.chmod(mode)
    assert stat.S_IMODE(write(old, "new").stat().st_mode) == mode


def test_a_new_file_has_the_usual_mode_and_any_length_of_name(old):
    assert write(old.with_name("n" * 250), "new").stat().st_mode == old.stat().st_mode


def test_a_read_only_file_is_refused(old):
    old.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        write(old, "new")
    assert old.read_text() == "old"


@pytest.mark.parametrize("ending", ["", "/absent/"])
def test_a_folder_is_refused(tmp_path, ending):
    with pytest.raises(InputError, match="it is a folder"):
        write(f"{tmp_path}{ending}", "new")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failure_loses_nothing(old, monkeypatch, step):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, step, full_disk)
    with pytest.raises(InputError, match="No space"):
        write(old, "new")
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


@posix
def test_threads_never_mix_their_contents(old):
    contents = [letter * 100_000 for letter in "abcdefgh"]
    with ThreadPoolExecutor(8) as pool:
        seen = set(pool.map(lambda content: write(old, content).read_text(), contents * 3))
    assert seen <= set(contents)
    assert list(old.parent.iterdir()) == [old]


@posix
def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path, monkeypatch):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write(pipe, "new")
        assert reader.read() == "new"
    monkeypatch.setattr(storage, "_READER_SECONDS", 0.05)
    with pytest.raises(InputError, match="nothing reads"):
        write(pipe, "new")
    assert pipe.is_fifo()


@posix
def test_a_device_is_written_to_and_stays_a_device():
    terminal, device = os.openpty()
    try:
        assert write(os.ttyname(device), "new").is_char_device()
        assert os.read(terminal, 3) == b"new"
    finally:
        os.close(device)
        os.close(terminal)


@posix
def test_standard_output_that_goes_to_a_file_is_added_to(old):
    program = "from symkernel.problems.storage import write; write('/dev/stdout', ' new')"
    with old.open("a") as output:
        subprocess.run([sys.executable, "-c", program], stdout=output, check=True)
    assert old.read_text() == "old new"
