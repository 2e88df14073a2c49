"""A pair's concept graph in the articles' own words."""

from matcher.article import Article
from matcher.scoring.alignment import in_order
from matcher.scoring.graph import FIXED_VERTICES, VERTEX
from matcher.scoring.scorer import graph_builder
from matcher.text.display import tidy
from matcher.text.document import Document
from matcher.text.profile import spanned_text
from matcher.text.profiler import Profiler

_FIXED_NAMES = ("(headline)", "(lead)", "(other)")
Drawn = tuple[str, float, list[str], list[str], list[float]]  # name, similarity, each side's sentences, edges


def draw_graph(
    a: tuple[Article, Document], b: tuple[Article, Document], profiler: Profiler, communities: bool
) -> list[Drawn]:
    """The vertices that hold a sentence, the most alike first."""
    pair = in_order(a[1], b[1])
    graphs = graph_builder(communities)([pair])
    masks = graphs.sentences[0].tolist()[:: 1 if pair[0] is a[1] else -1]
    sentences: list[list[str]] = []
    spellings: dict[int, str] = {}
    for article, document in (b, a):
        text, profile = spanned_text(article.title, article.text), document.profile
        sentences.insert(0, [tidy(text[start:end]) for start, end in profile.sentence_spans])
        spans = zip(profile.terms[profile.tokens].tolist(), profiler.token_spans(article), strict=True)
        spellings |= {term: tidy(text[start:end]) for term, (start, end) in reversed(list(spans))}
    vertices = [vertex for vertex in range(graphs.sizes[0]) if masks[0][vertex] or masks[1][vertex]]
    vertices.sort(key=lambda vertex: -graphs.vertices[0, vertex, VERTEX.tfidf_cosine])

    def held(side: int, vertex: int) -> list[str]:
        return [sentence for number, sentence in enumerate(sentences[side]) if masks[side][vertex] >> number & 1]

    return [
        (
            _FIXED_NAMES[vertex] if vertex < FIXED_VERTICES else spellings[int(graphs.labels[0, vertex])],
            float(graphs.vertices[0, vertex, VERTEX.tfidf_cosine]),
            held(0, vertex),
            held(1, vertex),
            [round(weight, 3) for weight in graphs.edges[0, vertex, vertices].tolist()],
        )
        for vertex in vertices
    ]
