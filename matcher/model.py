"""A model is a folder of trained files. What a folder lacks comes from the shipped one."""

import hashlib
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matcher.arrays import Array
from matcher.article import LEVELS
from matcher.clustering.classifiers import Classifiers
from matcher.entities.gazetteer import Gazetteer
from matcher.errors import NewsloomError
from matcher.feature_layout import FEATURES, read_classifiers, read_network
from matcher.files import read_trained, write_trained
from matcher.lang.zh import tables
from matcher.scoring.variant import Variant
from matcher.sections.labeller import Labeller
from matcher.text import profile
from matcher.text.lexicon import Lexicon

if TYPE_CHECKING:
    from matcher.links.linker import Linker
    from matcher.links.vectors import Table

SHIPPED = Path(__file__).parent / "trained"
_FIRST_LEXICONS = SHIPPED / "0.1.0"  # the matcher files of format 1 were trained on these, unless they have their own
MATCHER_FILE = "matcher.safetensors"
HEADLINES_FILE = "headlines.safetensors"
LEXICON_LANGUAGES = ("en", "zh")


def lexicon_file(language: str) -> str:
    return f"lexicon-{language}.safetensors"


def sections_file(language: str) -> str:
    return f"sections-{language}.safetensors"


@dataclass(frozen=True)
class Matcher:
    """The pair network's weights, and the classifiers that were trained on its scores."""

    variant: Variant
    weights: Mapping[str, Array]
    classifiers: Classifiers

    def save(self, folder: Path, facts: dict[str, Any]) -> None:
        arrays = {f"pairs.{name}": array for name, array in self.weights.items()}
        for level in LEVELS:
            arrays |= {f"{level}.{name}": array for name, array in self.classifiers["join", level]._asdict().items()}
        write_trained(
            folder / MATCHER_FILE, "matcher", arrays, {"variant": asdict(self.variant), "features": FEATURES, **facts}
        )

    @classmethod
    def load(cls, path: Path) -> "Matcher":
        arrays, facts = read_trained(path, "matcher")
        variant = Variant(**facts["variant"])
        try:
            weights = read_network(arrays, facts.get("features"), whole_article=variant.overall)
            return cls(variant, weights, read_classifiers(arrays, facts.get("features")))
        except NewsloomError as error:
            raise NewsloomError(f"{path}: {error}") from None


class Model:
    def __init__(self, folder: Path | None = None) -> None:
        if folder and not any(folder.glob("*.safetensors")):
            raise NewsloomError(f"{folder} is not a model folder: it holds no .safetensors file")
        self._folder = folder or SHIPPED
        self._lexicons: dict[str, Lexicon] = {}
        self._labellers: dict[str, Labeller | None] = {}

    @cached_property
    def id(self) -> str:
        """Changes whenever anything that decides a placement does."""
        hashed = hashlib.sha256()
        for name in (MATCHER_FILE, *map(lexicon_file, LEXICON_LANGUAGES)):
            hashed.update(self._path(name).read_bytes())
        if profile.profiler_id() > 1:  # so that the ids that the first release stored still hold
            hashed.update(f"profiler {profile.profiler_id()}".encode())
        return hashed.hexdigest()[:12]

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher.load(self._path(MATCHER_FILE))

    def lexicon(self, language: str) -> Lexicon:
        if language not in LEXICON_LANGUAGES:
            return Lexicon.empty()
        if language not in self._lexicons:
            self._lexicons[language] = Lexicon.load(self._path(lexicon_file(language)))
        return self._lexicons[language]

    @property
    def gazetteer(self) -> Gazetteer:
        return tables.gazetteer()

    @property
    def link_table(self) -> "Table":
        """From the shipped lexicon whatever the folder, so that retraining a matcher leaves links alone."""
        return tables.link_table(SHIPPED / lexicon_file("en"))

    @cached_property
    def linker(self) -> "Linker":
        from matcher.links.linker import LINKS_FILE, Linker, load_weights

        return Linker(self.link_table, load_weights(self._path(LINKS_FILE)))

    def labeller(self, language: str) -> Labeller | None:
        if language not in self._labellers:
            path = self._path(sections_file(language))
            self._labellers[language] = Labeller.load(path) if path.exists() else None
        return self._labellers[language]

    def copy_lexicons(self, folder: Path) -> None:
        """A matcher needs the lexicons that it was trained on, and a later release may ship others."""
        for name in map(lexicon_file, LEXICON_LANGUAGES):
            if not (folder / name).exists():
                shutil.copyfile(self._path(name), folder / name)

    def _path(self, name: str) -> Path:
        if (self._folder / name).exists():
            return self._folder / name
        own = self._folder / MATCHER_FILE
        if (_FIRST_LEXICONS / name).exists() and own.exists() and read_trained(own, "matcher")[1]["format"] == 1:
            return _FIRST_LEXICONS / name
        return SHIPPED / name
