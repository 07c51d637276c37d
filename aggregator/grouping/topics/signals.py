"""What speaks for and against two clusters being one affair. `first` is the smaller of each pair."""

import numpy as np
from scipy.sparse import csr_array

from aggregator.grouping.scoring.bags import Floats, Ints, ranks, ratio, row_products, spans
from aggregator.grouping.text.genres import Genre
from aggregator.grouping.topics.clusters import Clusters

Signals = dict[str, Floats]


def measure(clusters: Clusters, first: Ints, second: Ints) -> Signals:
    signals = _shared_terms(clusters, first, second) | _company(clusters, first, second)
    for name, values in _kinds(clusters).items():
        signals |= {f"first_{name}": values[first], f"second_{name}": values[second]}
    for name, of_items in (("source", clusters.vectors.sources), ("language", clusters.vectors.languages)):
        shares = clusters.shares(of_items)
        signals[f"same_{name}"] = np.vecdot(shares[first], shares[second])
        signals[f"second_one_{name}"] = np.vecdot(shares[second], shares[second])
    return signals


def _shared_terms(clusters: Clusters, first: Ints, second: Ints) -> Signals:
    vectors, sums, sizes, count = clusters.vectors, clusters.sums, clusters.sizes, len(first)
    pair, column, ours, theirs = _matches(sums, first, second)
    products = ours * theirs

    def total(values: Floats) -> Floats:
        return np.bincount(pair, values, count).astype(np.float64)

    dot, norms = total(products), clusters.norms[first] * clusters.norms[second]
    signals = {"cosine": np.sqrt(dot / norms), "mean_cosine": np.sqrt(dot / sizes[first] / sizes[second])}

    name, rare, unusual = (vectors.traits[trait] for trait in ("name", "rare", "unusual"))
    views = {
        "words": ~vectors.is_root,
        "roots": vectors.is_root,
        "names": name**2,
        "plain": (1 - name) ** 2,
        "rare": rare**3,
        "topical": (1.05 - rare) * unusual**2,
    }
    squares = csr_array((sums.data**2, sums.indices, sums.indptr), shape=sums.shape)
    for view, weights in views.items():
        lengths = np.sqrt(squares @ weights.astype(np.float32))
        cosines = ratio(total(products * weights[column]), lengths[first] * lengths[second])
        signals[f"cosine_of_{view}"] = np.sqrt(cosines)

    # A famous name is spread over many clusters; an affair's own words are found in few.
    totals = vectors.totals[column]
    in_groups = np.bincount(sums.indices, sums.data * (sizes > 1)[clusters.rows], sums.shape[1])[column]
    in_others = in_groups - ours * (sizes[first] > 1)[pair] - theirs * (sizes[second] > 1)[pair]
    traits = {trait: values[column] for trait, values in vectors.traits.items()} | {
        "own": (ours + theirs) / totals,
        "taken": in_others / totals,
        "gathered": np.bincount(sums.indices, squares.data, sums.shape[1])[column] / totals**2,
    }
    of_words = products * ~vectors.is_root[column]
    place = ranks(pair, of_words)
    for trait, values in traits.items():
        signals[f"shared_{trait}"] = ratio(total(products * values), dot)
        signals[f"top_{trait}"] = total(values * (place == 0))
    for label, chosen in {"1": place == 0, "2": place == 1, "3": place == 2, "rest": place > 2}.items():
        signals[f"word_{label}"] = np.sqrt(total(of_words * chosen) / norms)
    heaviest = np.zeros(len(sizes), np.float32)
    np.maximum.at(heaviest, clusters.rows, sums.data)
    for side, ends, weights in (("first", first, ours), ("second", second, theirs)):
        top = total(weights * (place == 0))
        signals |= {f"top_in_{side}": top / sizes[ends], f"top_leads_{side}": ratio(top, heaviest[ends])}
    return signals


def _matches(sums: csr_array, first: Ints, second: Ints) -> tuple[Ints, Ints, Floats, Floats]:
    """Every term that a pair shares: the pair's position, the term's column, and its two weights."""
    involved, at = np.unique(np.append(first, second), return_inverse=True)
    rows = sums[involved]
    rows.sort_indices()
    lengths = np.diff(rows.indptr)[at[: len(first)]]
    entries, pair = spans(rows.indptr[at[: len(first)]], lengths), np.repeat(np.arange(len(first)), lengths)
    theirs = rows[at[len(first) :][pair], rows.indices[entries]]
    found = np.flatnonzero(theirs)
    return pair[found], rows.indices[entries[found]], rows.data[entries[found]], theirs[found]


def _company(clusters: Clusters, first: Ints, second: Ints) -> Signals:
    """Whether the two resemble the same items, which can join two that share few words."""
    involved, at = np.unique(np.append(first, second), return_inverse=True)
    ours, theirs = at[: len(first)], at[len(first) :]
    echoes = clusters.echoes(involved)
    rows = np.repeat(np.arange(len(involved)), np.diff(echoes.indptr))
    lengths = np.sqrt(np.bincount(rows, echoes.data**2, len(involved))) + 0.05
    signals = {"company": row_products(echoes, ours, theirs) / lengths[ours] / lengths[theirs]}
    echoes.data *= clusters.labels[echoes.indices] != involved[rows]
    lengths = np.sqrt(np.bincount(rows, echoes.data**2, len(involved))) + 0.05
    return signals | {
        "other_company": row_products(echoes, ours, theirs) / lengths[ours] / lengths[theirs],
        "first_crowd": np.log(lengths[ours]),
        "second_crowd": np.log(lengths[theirs]),
    }


def _kinds(clusters: Clusters) -> Signals:
    sizes, genres = clusters.sizes, clusters.vectors.genres
    inner_cosines = np.where(sizes > 1, ratio(clusters.norms**2 - sizes, sizes * (sizes - 1.0)), 1)
    return {
        "size": np.log(sizes),
        "cohesion": np.sqrt(np.clip(inner_cosines, 0, 1)),
        "length": np.log1p(clusters.mean(clusters.vectors.lengths)),
        "explainers": clusters.mean(genres & Genre.EXPLAINER.value > 0),
        "round_ups": clusters.mean(genres & Genre.ROUND_UP.value > 0),
        "advice": clusters.mean(genres & (Genre.ADVICE | Genre.PERSONAL).value > 0),
    }
