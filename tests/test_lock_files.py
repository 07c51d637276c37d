import filelock
import pytest

from aggregator.lock_files import LockedFile


def test_a_file_has_one_holder_and_goes_with_its_lock(tmp_path):
    held = LockedFile(tmp_path / "lock")
    with pytest.raises(BlockingIOError):
        LockedFile(tmp_path / "lock")
    held.release()

    LockedFile(tmp_path / "lock").release()
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_its_holder_removed_meanwhile_is_no_lock(tmp_path, monkeypatch):
    held, lock = LockedFile(tmp_path / "lock"), filelock.lock_descriptor
    monkeypatch.setattr(
        filelock, "lock_descriptor", lambda *file, **how: held.release() or lock(*file, **how)
    )

    with pytest.raises(BlockingIOError):
        LockedFile(tmp_path / "lock")
