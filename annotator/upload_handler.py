"""All the files of a request in one temporary file. Django's own handler keeps one open for each."""

import io
from functools import cached_property
from tempfile import SpooledTemporaryFile
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class Spool(SpooledTemporaryFile[bytes]):
    open_parts = 0

    def close_if_unused(self) -> None:
        if not self.open_parts:
            self.close()


class Part(io.BufferedIOBase):
    """A stretch of a spool, read as a file of its own."""

    def __init__(self, spool: Spool, start: int, size: int) -> None:
        self.spool, self.start, self.size, self.position = spool, start, size, 0
        spool.open_parts += 1

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self.position, io.SEEK_END: self.size}[whence]
        self.position = max(origin + offset, 0)
        return self.position

    def read(self, size: int | None = -1) -> bytes:
        left = max(self.size - self.position, 0)
        self.spool.seek(self.start + self.position)
        data = self.spool.read(left if size is None or size < 0 else min(size, left))
        self.position += len(data)
        return data

    def close(self) -> None:
        if not self.closed:
            super().close()
            self.spool.open_parts -= 1
            self.spool.close_if_unused()


class SpoolingHandler(FileUploadHandler):
    @cached_property
    def spool(self) -> Spool:
        return Spool(max_size=settings.FILE_UPLOAD_MAX_MEMORY_SIZE)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        self.spool.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        part: Any = Part(self.spool, self.spool.tell() - file_size, file_size)
        return UploadedFile(part, self.file_name, self.content_type, file_size, self.charset, self.content_type_extra)

    def upload_interrupted(self) -> None:
        self.spool.close_if_unused()
