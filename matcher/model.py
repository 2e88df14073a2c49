"""A model is a folder of trained files.

It holds its own matcher and lexicons, so no later release changes its clusters. Section models and link weights that
it lacks come from the shipped folder.
"""

import hashlib
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matcher import lang, old_models
from matcher.arrays import Array
from matcher.article import LEVELS
from matcher.clustering import features
from matcher.clustering.classifiers import Classifier, Classifiers
from matcher.entities.gazetteer import Gazetteer
from matcher.errors import NewsloomError
from matcher.feature_layout import laid_out
from matcher.files import read_trained, write_trained
from matcher.lang.zh import tables
from matcher.links import TARGET
from matcher.scoring.graph import VERTEX
from matcher.scoring.overall import OVERALL
from matcher.scoring.variant import Variant
from matcher.sections.labeller import Labeller
from matcher.text import profile
from matcher.text.lexicon import Lexicon

if TYPE_CHECKING:
    from matcher.links.linker import Linker
    from matcher.links.vectors import Table

SHIPPED = Path(__file__).parent / "trained"
MATCHER_FILE = "matcher.safetensors"
HEADLINES_FILE = "headlines.safetensors"
FEATURES = {"vertex": VERTEX._fields, "whole article": OVERALL._fields, "cluster": features.FEATURES._fields}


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
        prefixes: dict[int, str] = {}  # a classifier that serves several stages is stored once
        classifiers: dict[str, dict[str, str]] = {stage: {} for stage in features.STAGES}
        for (stage, level), classifier in self.classifiers.items():
            prefix = classifiers[stage][level] = prefixes.setdefault(id(classifier), f"{stage}_{level}")
            arrays |= {f"{prefix}.{name}": array for name, array in classifier._asdict().items()}
        layout = {"variant": asdict(self.variant), "features": FEATURES, "classifiers": classifiers}
        write_trained(folder / MATCHER_FILE, "matcher", arrays, layout | facts)

    @classmethod
    def load(cls, path: Path) -> "Matcher":
        """Lays the file's weights out on this release's features, by name. A feature that it lacks gets no weight."""
        arrays, facts = old_models.convert(*read_trained(path, "matcher"))
        variant, names = Variant(**facts["variant"]), facts["features"]
        for kind, known in FEATURES.items():
            if unknown := [name for name in names[kind] if name not in known]:
                raise NewsloomError(
                    "{path}: this release lacks the model's feature {name!r}: upgrade newsloom",
                    path=path,
                    name=unknown[0],
                )
        prefixes = {(stage, level): facts["classifiers"][stage][level] for stage in features.STAGES for level in LEVELS}
        stored = {prefix: _read_classifier(arrays, prefix, names["cluster"]) for prefix in set(prefixes.values())}
        classifiers = {question: stored[prefix] for question, prefix in prefixes.items()}
        return cls(variant, _read_network(arrays, names, variant), classifiers)


def _read_network(arrays: Mapping[str, Array], names: Mapping[str, list[str]], variant: Variant) -> dict[str, Array]:
    weights = {name.removeprefix("pairs."): array for name, array in arrays.items() if name.startswith("pairs.")}
    overall = names["whole article"], OVERALL._fields
    if variant.sim:
        weights["sim.vertex.weight"] = laid_out(weights["sim.vertex.weight"], names["vertex"], VERTEX._fields, axis=1)
    if variant.overall:
        pooled = weights["head.0.weight"].shape[1] - len(names["whole article"])
        weights["head.0.weight"] = laid_out(weights["head.0.weight"], *overall, axis=1, start=pooled)
    weights["centre"] = laid_out(weights["centre"], *overall)
    weights["spread"] = laid_out(weights["spread"], *overall, fill=1)
    return weights


def _read_classifier(arrays: Mapping[str, Array], prefix: str, names: Sequence[str]) -> Classifier:
    own = {field: arrays[f"{prefix}.{field}"] for field in Classifier._fields}
    for field in ("hidden", "bias", "ceiling"):
        own[field] = laid_out(own[field], names, FEATURES["cluster"])
    return Classifier(**own)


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
        for name in (MATCHER_FILE, *map(lexicon_file, self.lexicon_languages)):
            hashed.update(self._clustering_files[name].read_bytes())
        if profile.profiler_id() > 1:  # ids that were stored with the first profiler do not name it
            hashed.update(f"profiler {profile.profiler_id()}".encode())
        return hashed.hexdigest()[:12]

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher.load(self._clustering_files[MATCHER_FILE])

    @cached_property
    def lexicon_languages(self) -> list[str]:
        names = self._clustering_files.keys() - {MATCHER_FILE}
        return sorted(Path(name).stem.partition("-")[2] for name in names)

    def lexicon(self, language: str) -> Lexicon:
        if language not in self.lexicon_languages:
            return lang.language(language).background()
        if language not in self._lexicons:
            self._lexicons[language] = Lexicon.load(self._clustering_files[lexicon_file(language)])
        return self._lexicons[language]

    @property
    def gazetteer(self) -> Gazetteer:
        return tables.gazetteer()

    @property
    def link_table(self) -> "Table":
        """What new link weights are trained with."""
        return tables.link_table(self._clustering_files[lexicon_file(TARGET)])

    @cached_property
    def linker(self) -> "Linker":
        from matcher.links.linker import LINKS_FILE, Linker, load_weights

        path = self._path(LINKS_FILE)
        lexicon = old_models.lexicons_of_links(path) / lexicon_file(TARGET)
        return Linker(tables.link_table(lexicon), load_weights(path))

    def labeller(self, language: str) -> Labeller | None:
        if language not in self._labellers:
            path = self._path(sections_file(language))
            self._labellers[language] = Labeller.load(path) if path.exists() else None
        return self._labellers[language]

    def copy_into(self, folder: Path) -> None:
        """Gives a folder the matcher and lexicons that it lacks. Call it before saving anything that was trained."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, path in self._clustering_files.items():
            if not (folder / name).exists():
                shutil.copyfile(path, (folder / name).with_suffix(".partial")).replace(folder / name)

    @cached_property
    def _clustering_files(self) -> dict[str, Path]:
        """The matcher and the lexicons, by file name."""
        folders = *old_models.relied_on(self._folder / MATCHER_FILE), self._folder
        patterns = lexicon_file("*"), MATCHER_FILE
        return {path.name: path for folder in folders for pattern in patterns for path in folder.glob(pattern)}

    def _path(self, name: str) -> Path:
        return self._folder / name if (self._folder / name).exists() else SHIPPED / name
