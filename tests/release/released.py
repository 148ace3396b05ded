"""What release 8689563 offered and stored. Run with that release's package, this writes `format_1/`:

git worktree add ../release 8689563
PYTHONPATH=../release uv run --group dev python tests/release/released.py
"""

import gzip
import hashlib
import inspect
import json
import pickle
import pkgutil
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import numpy as np
import pandas as pd

import recsys_helpers as rh

RELEASE = "8689563"
STORED = Path(__file__).parent / "format_1"
FILLED_LAB = "labs/02_neighbourhoods.ipynb"
IMPORTED_BY_LESSONS = [
    "datasets.catalogue:is_available",
    "datasets.sentence_model:load_sentence_model",
    "evaluation.metrics:rmse",
    "models.bpr:bpr_epoch",
    "models.factorization:sgd_epoch",
]
IN_MODULES = {
    "attacks": "profiles prediction_shift target_ranks hit_ratio profile_features",
    "metrics": "rmse mae precision_at_k recall_at_k r_precision average_precision dcg ndcg diversity "
    "novelty coverage",
    "plots": "bars dots matrix note shorten",
    "simulate": "inboxes friends ratings_in_context",
}


@dataclass(eq=False, repr=False)
class UserMean(rh.Recommender):
    """A student's own model, as the manual shows it."""

    def learn(self, train):
        self.means_ = np.bincount(train.u, train.r) / train.user_counts

    def estimate(self, u, i):
        return self.means_[u]


def resolve(name):
    return pkgutil.resolve_name(f"recsys_helpers.{name}" if ":" in name else f"recsys_helpers:{name}")


def parameters(thing):
    """Each parameter's name, kind and default; None for what cannot be called."""
    if not callable(thing):
        return None
    found = inspect.signature(getattr(thing, "py_func", thing)).parameters.values()
    plain = (bool, int, float, str, tuple, type(None))
    return [[p.name, p.kind.name, repr(p.default) if isinstance(p.default, plain) else ""] for p in found]


def public_names():
    yield from IMPORTED_BY_LESSONS
    yield from (f"{module}.{name}" for module, names in IN_MODULES.items() for name in names.split())
    for name in rh.__all__:
        yield name
        for base in getattr(getattr(rh, name), "__mro__", []):
            if base.__module__.startswith("recsys_helpers"):
                own = (member for member in vars(base) if not member.startswith("_"))
                yield from (f"{name}.{member}" for member in own if not member.startswith("set_"))


def small_dataset():
    stars = rh.load_example("joe_and_titanic").rename_axis(columns="item").stack().dropna()
    ratings = stars.rename("rating").reset_index()
    ratings["timestamp"] = pd.date_range("2024-01-01", periods=len(ratings), freq="17h")
    films = pd.Index([*ratings["item"].unique(), "Heat"], name="item")
    genres = ["Romance|Drama", "Horror", "Action", "Comedy", "Romance|Comedy", "Horror|Action", "Action"]
    items = pd.DataFrame({"title": films, "genres": genres, "year": range(1990, 1997)}, index=films)
    users = rh.load_example("six_viewers")[["age", "home"]].rename(index={"Yoko": "Joe"})
    trust = pd.DataFrame({"truster": ["Alice"], "trustee": ["Joe"]})
    return rh.Dataset(ratings, items, users, "six viewers", trust)


def every_model(data):
    import surprise
    from released import UserMean  # A pickle must not name __main__.

    content = rh.ContentKNN(data.genre_table())
    return [
        *(rh.Baseline(), rh.Popularity(), rh.UserKNN(shrinkage=1), rh.ItemKNN(shrinkage=1), content),
        *(rh.NaiveBayes(), rh.MatrixFactorization(2), rh.MatrixFactorization(2, biased=False)),
        *(rh.SVDpp(2), rh.TimeSVDpp(2, n_bins=2), rh.TimeSVDpp(2, n_bins=2, biased=False)),
        *(rh.ImplicitALS(2, regularization=0.5), rh.BPR(2, min_rating=5), rh.EASE(2)),
        rh.BayesianFM(data.users, data.items, n_factors=2, n_sweeps=10),
        rh.SurpriseModel(surprise.SVD(2, random_state=0)),
        rh.WeightedHybrid([rh.TimeSVDpp(2), content], n_folds=2),
        rh.SwitchingHybrid(rh.MatrixFactorization(2), content),
        rh.StackedHybrid([rh.Baseline(), content, rh.Popularity()], n_folds=2),
        UserMean(),
    ]


def answers(model, data):
    """Predictions with and without times, the score table and the lists, strangers included."""
    users, items = [*data.users.index, "Yoko"], [*data.items.index, "Up"]
    pairs = pd.MultiIndex.from_product([users, items], names=["user", "item"]).to_frame(index=False)
    dated = pairs.assign(timestamp=pd.date_range("2024-01-01", periods=len(pairs), freq="7h"))
    lists = model.recommend(users, n=3)
    return {
        "predicted": model.predict(pairs).tolist(),
        "dated": model.predict(pd.concat([dated, data.ratings]), clip=False).tolist(),
        "table": model.score_table(users).to_numpy().ravel().tolist(),
        "list scores": lists["score"].tolist(),
        "lists": lists["item"].tolist(),
    }


def table_digest(name):
    return hashlib.sha256(rh.load_example(name).to_csv(lineterminator="\n").encode()).hexdigest()[:12]


def filled_in(solution):
    """The lab as a student who got everything right would hand it in."""
    for cell in solution.cells:
        cell.source = cell.source.split("### BEGIN HIDDEN TESTS")[0]
        cell.metadata.pop("typical_slip", None)
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    return solution


def write_working_copy():
    with TemporaryDirectory() as folder:
        start = "from recsys_helpers.course.cli import main; main(['start', '.', '--copy-only'])"
        subprocess.run([sys.executable, "-c", start], cwd=folder, check=True)
        (STORED / "working_copy/labs").mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(folder) / ".recsys-course.json", STORED / "working_copy")
        solution = nbformat.read(Path(folder) / FILLED_LAB.replace("labs", "solutions"), 4)
        nbformat.write(filled_in(solution), STORED / "working_copy" / FILLED_LAB)


def main():
    from recsys_helpers.datasets.catalogue import SOURCES
    from recsys_helpers.paths import TABLES

    offered = {
        "names": {name: parameters(resolve(name)) for name in sorted(set(public_names()))},
        "tables": {path.stem: table_digest(path.stem) for path in sorted(TABLES.glob("*.csv"))},
        "folders": {name: [archive.folder, *archive.files] for name, (archive, _) in SOURCES.items()},
    }
    for part, entries in offered.items():
        lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items())
        (STORED / f"{part}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    data = small_dataset()
    pickles = {"Dataset": pickle.dumps(data)}
    for number, model in enumerate(every_model(data)):
        model.fit(data.ratings)
        pickles[f"{number} {type(model).__name__}"] = pickle.dumps(model), answers(model, data)
    (STORED / "pickles.gz").write_bytes(gzip.compress(pickle.dumps(pickles), mtime=0))
    write_working_copy()


if __name__ == "__main__":
    main()
