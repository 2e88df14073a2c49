import math

import numpy as np
import pytest

from matcher.article import Article
from matcher.errors import NewsloomError
from matcher.files import write_trained
from matcher.text.document import COUNT, IDF, WEIGHT, Vectoriser, take_snapshot
from matcher.text.lexicon import Lexicon
from matcher.text.profiler import Profiler
from matcher.text.snapshot import Snapshot
from matcher.text.tokens import term_hash
from tests.support import SAMPLE


def profile(text, title=""):
    return Profiler()(Article("x", title, text))


def stat(document, term, column):
    return document.stats[document.terms.tolist().index(term_hash(term)), column]


def test_the_weights_alone_are_those_of_the_whole_document(models, vectorise):
    document = vectorise(SAMPLE[0])
    assert models.vectoriser("en").weights(document.profile).tolist() == document.stats[:, WEIGHT].tolist()


def test_weights_are_sublinear_tf_idf_with_the_title_twice():
    lexicon = Lexicon.empty()._replace(
        documents=4996,
        terms=np.array([term_hash("fog")], np.uint32),
        frequencies=np.array([48], np.uint32),
        is_name=np.array([False]),
    )
    document = Vectoriser(lexicon)(profile("fog and a tug", title="fog"), None)
    fog, tug = (1 + math.log(3)) * math.log(5000 / 50), math.log(5000 / 2)
    assert stat(document, "fog", WEIGHT) == pytest.approx(fog / math.hypot(fog, tug), rel=1e-5)


def test_the_first_article_is_vectorised_by_the_lexicons_counts(vectorise):
    document = vectorise({"text": "The government company bought a xylophone."})
    assert stat(document, "govern", IDF) < 3 < 8 < stat(document, "xylophon", IDF)


def test_live_counts_lower_a_terms_weight_and_silence_boilerplate(models):
    footer = "Subscribe to the Averly Bugle newsletter today."
    sample = [profile(f"Quayside item {number}. {footer}") for number in range(50)]
    snapshot = Snapshot.from_bytes(take_snapshot(sample).to_bytes())
    article = profile(f"Quayside cranes stopped work. {footer}")
    before, after = models.vectoriser("en")(article, None), models.vectoriser("en", snapshot)(article, None)
    assert stat(after, "quaysid", IDF) < stat(before, "quaysid", IDF) - 2
    assert (stat(before, "bugl", COUNT), stat(after, "bugl", COUNT), stat(after, "crane", COUNT)) == (1, 0, 1)


def test_a_wrong_or_newer_trained_file_is_refused(tmp_path):
    path = tmp_path / "lexicon.safetensors"
    for kind, facts, message in (("matcher", {}, "not a newsloom lexicon"), ("lexicon", {"format": 2}, "upgrade")):
        write_trained(path, kind, {}, facts)
        with pytest.raises(NewsloomError, match=message):
            Lexicon.load(path)
    path.write_text("junk")
    with pytest.raises(NewsloomError, match="cannot read"):
        Lexicon.load(path)
