"""The archive of a .docx, and the XML parts in it. What is not changed is copied as it is."""

import io
import posixpath
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from lxml import etree

from fairseq_gec.errors import DocumentError

Element = Any
MAX_BYTES = 256_000_000  # of the file, and of all that it unpacks to
_MAX_XML = 64_000_000
_OLD_CONTAINER = bytes.fromhex("d0cf11e0")
_TYPES = "[Content_Types].xml"


class Package:
    def __init__(self, data: bytes) -> None:
        if len(data) > MAX_BYTES:
            raise DocumentError(f"A Word file has at most {MAX_BYTES // 10**6} MB.")
        if data.startswith(_OLD_CONTAINER):
            is_encrypted = "EncryptedPackage".encode("utf-16-le") in data
            raise DocumentError(
                "It is encrypted: save it without a password."
                if is_encrypted
                else "It is an old .doc file: save it as .docx."
            )
        with _refusing_damage():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._entries = {each.filename: each for each in self._archive.infolist()}
        sizes = [(each.filename, each.file_size) for each in self._archive.infolist()]
        xml = sum(size for name, size in sizes if name.endswith((".xml", ".rels")))
        if xml > _MAX_XML or sum(size for _, size in sizes) > MAX_BYTES:
            raise DocumentError(
                f"A Word file unpacks to at most {MAX_BYTES // 10**6} MB, "
                f"of which {_MAX_XML // 10**6} MB are text."
            )
        self._parts: dict[str, Element] = {}
        self.changed: set[str] = set()

    def part(self, name: str) -> Element:
        if name not in self._parts:
            with _refusing_damage():
                parser = etree.XMLParser(resolve_entities=False)
                root = etree.fromstring(self._archive.read(name), parser)
                if root.getroottree().docinfo.doctype:  # type: ignore[union-attr]
                    raise ValueError(f"{name} has a DOCTYPE")
            self._parts[name] = root
        return self._parts[name]

    def related(self, source: str, kind: str) -> list[str]:
        """The parts that `source` refers to. That of the whole file is the empty name."""
        if _relations_of(source) not in {*self._entries, *self._parts}:
            return []
        folder = posixpath.join("/", posixpath.dirname(source))
        return [
            posixpath.normpath(posixpath.join(folder, each.get("Target", "")))[1:]
            for each in self.part(_relations_of(source))
            if each.get("Type", "").endswith(f"/{kind}")
        ]

    def add(self, source: str, kind: str, root: Element) -> str:
        """A new part beside the main one, such as its comments. Returns its name."""
        name = posixpath.join(posixpath.dirname(source), f"{kind}.xml")
        while name in self._entries:
            name = name.replace(".xml", "1.xml")
        of_file = self.part(_relations_of(""))
        main = next(e for e in of_file if e.get("Type", "").endswith("/officeDocument"))
        if (relations := _relations_of(source)) not in self._entries:
            self._parts[relations] = etree.Element(of_file.tag, nsmap=of_file.nsmap)
        relation = f"{main.get('Type').rpartition('/')[0]}/{kind}"
        target, types = posixpath.basename(name), self.part(_TYPES)
        etree.SubElement(
            self.part(relations), main.tag, Id=f"gec-{target}", Type=relation, Target=target
        )
        content = f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}+xml"
        override = etree.QName(etree.QName(types).namespace, "Override")
        etree.SubElement(types, override, PartName=f"/{name}", ContentType=content)
        self._parts[name] = root
        self.changed |= {name, relations, _TYPES}
        return name

    def to_bytes(self) -> bytes:
        output = io.BytesIO()
        with _refusing_damage(), zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in (*self._entries, *sorted(self.changed - self._entries.keys())):
                if name in self.changed:
                    tree = self._parts[name].getroottree()
                    archive.writestr(name, etree.tostring(tree, encoding="UTF-8", standalone=True))
                    continue
                entry = self._entries[name]
                with self._archive.open(entry) as old, archive.open(copy(entry), "w") as new:
                    shutil.copyfileobj(old, new)
        return output.getvalue()


def _relations_of(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (
        *(zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError),
        *(EOFError, KeyError, OSError, RuntimeError, ValueError),
    ) as error:
        reason = str(error).strip('"').rstrip(".")
        raise DocumentError(f"It is damaged, or is no Word file ({reason}).") from error
