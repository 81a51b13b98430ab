"""Which models a library holds, and the category and credit of each. No model is loaded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from operator import attrgetter
from pathlib import Path, PureWindowsPath

from ..errors import PiGraphError
from ..geometry.scan import noun_of
from ..io.table import read_table
from .libraries.blends import list_blends
from .libraries.entry import Entry, Loader
from .libraries.index import Index
from .libraries.names import category_of
from .libraries.reading import SUFFIXES
from .libraries.sweet_home import list_sweet_home

INDEX = "index.csv"
_KINDS = ", ".join(SUFFIXES)


@dataclass(frozen=True, eq=False)
class Listing:
    root: Path  # the folder that nothing may lead out of
    models: dict[str, list[Entry]]  # by category
    faults: list[PiGraphError]  # of what could not be listed
    index: Index


def list_library(library: Path, loader: Loader | None, cache: Path | None) -> Listing:
    """A library is one file or a folder. Only one that has no model at all is refused."""
    try:
        if not (library.is_dir() or (library.is_file() and _is_model(library))):
            raise PiGraphError(f"{library}: is not a folder, and a library is a folder or a file of {_KINDS}.")
        library = library.resolve() if library.is_file() else library.absolute()
        root = library if library.is_dir() else library.parent
        found = list(_folder(root, root)) if library.is_dir() else [(_by_name(library, root, library.name), False)]
    except (OSError, RuntimeError, ValueError) as error:  # a loop of links is a RuntimeError before Python 3.13
        raise PiGraphError(f"{library}: cannot be read: {error}.") from error
    index = Index(library, cache, [entry.path for entry, _ in found if isinstance(entry, Entry)])
    models: dict[str, list[Entry]] = {}
    faults = []
    for each in _opened(found, root, index, loader):
        if isinstance(each, PiGraphError):
            faults.append(each)
        elif each.category:
            models.setdefault(each.category, []).append(each)
    index.save()
    if not models:
        raise faults[0] if faults else PiGraphError(f"{library}: has no models. They are {_KINDS} files.")
    return Listing(
        root,
        {kind: list(dict.fromkeys(sorted(own, key=attrgetter("source")))) for kind, own in models.items()},
        faults,
        index,
    )


def _opened(
    found: Sequence[tuple[Entry | PiGraphError, bool]], root: Path, index: Index, loader: Loader | None
) -> Iterator[Entry | PiGraphError]:
    """With the models of each file that holds several. A .blend that an index.csv lists is one model."""
    blends = []
    for file, indexed in found:
        if isinstance(file, PiGraphError):
            yield file
        elif (suffix := file.path.suffix.lower()) == ".sh3f":
            yield from _sweet_home(file.path, index)
        elif loader is None and suffix in (".gltf", ".fbx", ".blend"):
            yield PiGraphError(f"{file.path}: only Blender reads it.")
        elif suffix == ".blend" and not indexed:
            blends.append(file)
        else:
            yield file
    if loader:
        yield from list_blends(blends, root, index, loader)


def _sweet_home(path: Path, index: Index) -> Iterator[Entry | PiGraphError]:
    """A snapshot opens its library several times, and naming hundreds of models takes a noticeable time."""
    if index.get(path, "catalog") is None:
        try:
            found = list(list_sweet_home(path, path.name))
        except PiGraphError as error:
            found = [error]
        index.put(path, "catalog", [astuple(each)[1:] if isinstance(each, Entry) else str(each) for each in found])
    for fact in index.get(path, "catalog"):
        if isinstance(fact, str):
            yield PiGraphError(fact)
        else:
            category, name, source, member, author, licence, size, rotation = fact
            yield Entry(path, category, name, source, member, author, licence, tuple(size), tuple(rotation))


def _folder(folder: Path, root: Path) -> Iterator[tuple[Entry | PiGraphError, bool]]:
    """Each file, and whether an index.csv lists it. One of those speaks for its folder and all below."""
    try:
        paths = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__MACOSX"))]
        if index := next((path for path in paths if path.name.casefold() == INDEX and path.is_file()), None):
            yield from ((each, True) for each in _by_index(index, root))
            return
    except (OSError, PiGraphError) as error:
        yield PiGraphError(f"{folder}: cannot be read: {error}.") if isinstance(error, OSError) else error, False
        return
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            yield from _folder(path, root)
        elif _is_model(path) and path.is_file():
            yield _escape(path, root) or _by_name(path, root, _source(path, root)), False


def _is_model(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _escape(path: Path, root: Path) -> PiGraphError | None:
    inside = path.resolve().is_relative_to(root.resolve())
    return None if inside else PiGraphError(f"{path}: leads out of the library {root}.")


def _source(path: Path, root: Path) -> str:
    return f"{root.resolve().name}/{path.relative_to(root).as_posix()}".lstrip("/")


def _by_name(path: Path, root: Path, source: str) -> Entry:
    """A known category in a sub-folder's name wins, then one in the file's; else the outermost name is a new one."""
    folders = path.relative_to(root).parts[:-1]
    return Entry(path, category_of([*reversed(folders), path.stem], (*folders, path.stem)[0]), path.stem, source)


def _by_index(index: Path, root: Path) -> Iterator[Entry | PiGraphError]:
    if escape := _escape(index, root):
        raise escape
    table = read_table(index, ("file", "category"))
    for line, row in zip(table.line_numbers, table.records(), strict=True):
        name, category = PureWindowsPath(row["file"]), noun_of(row["category"])  # which takes either slash
        path = index.parent.joinpath(*name.parts)
        if not row["file"] or not category:
            yield PiGraphError(f"{index}: line {line} needs both a file and a category.")
        elif name.anchor or ".." in name.parts:
            yield PiGraphError(f"{index}: line {line}: {row['file']!r} leads out of the library.")
        elif not (_is_model(path) and path.is_file()):
            yield PiGraphError(f"{index}: line {line}: {row['file']!r} is missing, or is not a mesh file.")
        else:
            entry = Entry(path, category, row.get("name") or path.stem, _source(path, root))
            licence = row.get("licence") or row.get("license", "")
            yield _escape(path, root) or replace(entry, author=row.get("author", ""), licence=licence)
