"""Where the bytes of a policy come from: the work tree, or one commit."""

from __future__ import annotations

import os
import stat

from commandmod.model.paths import within
from commandmod.model.values import encode
from filemod.sources.disk import is_there
from guardcheck.policy.errors import PolicyError

POLICY_BYTES = 4 * 1024 * 1024


class WorkTree:
    __slots__ = ()
    where = ""  # for a message that a file is missing

    def read(self, path: str) -> bytes | None:
        """None if the file is absent. Raises `PolicyError` if it is there but can't be read."""
        if not is_there(path):
            return None
        try:
            descriptor = os.open(encode(path), os.O_RDONLY | os.O_NONBLOCK)  # a FIFO must not hang us
            try:
                status = os.fstat(descriptor)
                if not stat.S_ISREG(status.st_mode):
                    raise PolicyError("this is not a regular file.", path)
                if status.st_size > POLICY_BYTES:
                    raise PolicyError(f"this has {status.st_size:,} bytes; at most {POLICY_BYTES:,} are read.", path)
                with open(descriptor, "rb", buffering=0, closefd=False) as file:
                    return file.readall()
            finally:
                os.close(descriptor)
        except OSError as error:
            raise PolicyError(f"this can't be read: {error.strerror}.", path) from None

    def source_for(self, path: str) -> WorkTree:
        """Where a policy at this path is read from, with all that it extends."""
        return self


class Commit(WorkTree):
    """The repository's files as of a ref. Policies outside the repository are still read from the disk."""

    __slots__ = ("_commit", "_repository", "where")

    def __init__(self, ref: str, directory: str) -> None:
        from filemod.git import GitError, open_repository

        repository = open_repository(directory)
        if repository is None:
            raise PolicyError(f"the policy ref {ref} can't be read: {directory} is not in a git repository.")
        try:
            self._repository, self._commit, self.where = repository, repository.commit(ref), f" in {ref}"
        except GitError as error:
            raise PolicyError(f"the policy ref {ref} does not resolve: {error}.") from None

    def read(self, path: str) -> bytes | None:
        from filemod.git import GitError

        if not within(path, self._repository.root):
            raise PolicyError(f"this lies outside the repository, so it is not{self.where}.", path)
        try:
            return self._repository.read_at(self._commit, path)
        except GitError as error:
            raise PolicyError(f"this can't be read{self.where}: {error}.", path) from None

    def source_for(self, path: str) -> WorkTree:
        return self if within(path, self._repository.root) else WORK_TREE


WORK_TREE = WorkTree()
