"""What the prose of lesson 06 says."""

import numpy as np

from recsys_helpers.compiled import Sparse
from recsys_helpers.models import svdpp_kernel

# Joe, Titanic and Jaws, plain and shrunken.
np.testing.assert_allclose([mu, b_titanic, b_joe, table["Jaws"].mean() - mu], [3.7, 0.5, -0.3, 1.3])
cells = table.melt().dropna()
shrunken = shrunken_mean(cells["value"] - mu, cells.iloc[:, 0], 5)
np.testing.assert_allclose(shrunken[["Titanic", "Jaws"]], [0.25, 0.22], atol=0.005)

# "The extremes belong to the films that we know least about"; "The error is lowest at λ = 2".
assert n_i[film_biases(0)[0].nlargest(6).index].max() <= 2
assert n_i[film_biases(0)[0].round(6).nlargest(6).index].value_counts().max() == 5
assert data.title(film_biases(5)[0].idxmax()).startswith("The Shawshank Redemption")
assert min(rh.log_steps(1, 200, zero=True), key=lambda lam: film_biases(lam)[1]) == 2
np.testing.assert_allclose([film_biases(2)[1], film_biases(200)[1]], [0.970, 1.024], atol=0.001)

# "This is how rh.Baseline finds its biases".
assert np.allclose(our_b_u, baseline.b_u_) and np.allclose(our_b_i, baseline.b_i_)

# "Factors without biases lose to biases without factors. They lose on the films with few ratings".
assert abs(rmse_of(factors_alone, validation) - 0.891) < 0.001
assert rmse_of(factors_alone, validation) > to_beat > rmse_of(both, validation)
is_rare = validation["item"].map(n_i).between(1, 10)
assert (factors_alone.predict(validation) - validation["rating"])[is_rare].mean() < -0.2
assert rmse_of(factors_alone, validation[~is_rare]) < rmse_of(baseline, validation[~is_rare])

# "The more of a genre people pick, the more they like it".
assert all(rows["residual"].iloc[-1] > rows["residual"].iloc[0] + 0.1 for rows in by_genre.values())
np.testing.assert_allclose(by_genre["Action"].iloc[0], [0.2, -0.16], atol=0.01)
assert (by_genre["Action"].iloc[-1] > [0.5, 0]).all()

# The step by hand, and the loop.
np.testing.assert_allclose(implicit_taste(four_ys, alices_films), [0.4, -0.1])
np.testing.assert_allclose([alices_error, alice.b_u[0], alice.b_i[0]], [0.5, -0.148, 0.446])
np.testing.assert_allclose(
    [alice.P[0], alice.Q[0], alice.Y[0]], [[0.248, 0.52], [1.02, 0.515], [0.322, -0.0865]]
)
assert history[-1] < 0.5 * history[0]

# "rh.SVDpp gets the same result with a shortcut".
np.testing.assert_allclose([slow.Y, slow.Q], [quick.Y, quick.Q], atol=1e-9)
start = random_start()
packaged = svdpp_kernel.Parameters(*map(np.float32, (start.P, start.Q, start.Y, start.b_u, start.b_i)))
is_known = ~np.isnan(R)
starts = np.uint32([0, *is_known.sum(axis=1).cumsum()])
rows = Sparse(starts, np.uint32(is_known.nonzero()[1]), np.float32(R[is_known] - mu))
rates = svdpp_kernel.Rates(*np.float32([0.05, 0.05, 0.05, 0.1, 0.1, 0.02]))
packaged_epoch = svdpp_kernel.svdpp_epoch(rows, packaged, rates, None)
for _ in range(100):
    packaged_epoch(np.arange(len(R), dtype=np.uint32), copy_back=True)
np.testing.assert_allclose([packaged.Y, packaged.Q], [slow.Y, slow.Q], atol=1e-3)
assert abs(by_formula - by_package) < 1e-4

# "The left user grows more generous"; both have days "several standard errors from the line".
assert diaries[drifter]["mean"].corr(diaries[drifter]["years"]) > 0.5
assert ((diaries[moody]["mean"] - diaries[moody]["line"]).abs() > 3 * diaries[moody]["sem"]).sum() >= 5
assert ((diaries[drifter]["mean"] - diaries[drifter]["line"]).abs() > 3 * diaries[drifter]["sem"]).sum() >= 2

# "Two years give only 1.32", as in the package; Joe's bad day.
assert round(dev(730, 0), 2) == 1.32 and round(sum(joes_terms.values()), 6) == 3.6
full = train_with()
own_days = full.train_.times[full.train_.u == 0].astype("datetime64[D]").astype(int)
package_dev = full.calendar_.locate(np.zeros(len(own_days), int), own_days).dev
np.testing.assert_allclose(dev(own_days, own_days.mean()), package_dev, atol=1e-5)

# The demo of the terms.
without = [train_with(**{term: False}) for term in ("biased", "implicit", "timed")]
errors = [rmse_of(model, validation) for model in (full, *without)]
np.testing.assert_allclose(errors, [0.849, 0.924, 0.859, 0.857], atol=0.0015)
assert set(term_sizes(full).nlargest(2).index) == {"user bias", "film bias"}
loose = train_with(lam=0)
assert term_sizes(loose)["factors, q · p"] > 1.5 * term_sizes(full)["factors, q · p"]
assert rmse_of(loose, validation) > to_beat

# "At every size, a new kind of term helps", and the biases "lower the error most".
saved = -test_rmse.diff().iloc[1:]
assert (saved > 0.003).all(axis=None) and (saved.idxmax() == "+ biases").all()
assert test_rmse.loc["+ biases", [2, 10]].min() > baseline_test_rmse - 0.001
assert test_rmse.loc["+ biases", [2, 10]].max() < baseline_test_rmse + 0.004
assert test_rmse.loc["+ time", 2] < test_rmse.loc["+ biases", 50]
assert 5 * n_parameters(contest["+ time", 2]) < n_parameters(contest["+ biases", 50])

# "More than nine in ten" share a day; "The gain from time is gone"; "Every model does worse".
sitting = rest.groupby(["user", day]).ngroup()
assert sitting[validation.index].isin(sitting[train.index]).mean() > 0.9
from_time = by_split.loc["SVD++"] - by_split.loc["timeSVD++"]
assert from_time["random ratings"] > 0.005 and abs(from_time["the last day"]) < 0.002
assert (by_split["the last day"] > by_split["random ratings"] + 0.02).all()

# "More disagreement, larger errors".
assert films["spread"].corr(films["error"]) > 0.25
