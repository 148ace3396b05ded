"""What lesson 07 says of its results."""


def near(actual, stated, margin=0.002):
    return np.allclose(actual, stated, rtol=0, atol=margin)


# Alice's weighted mean is 28 / 7 = 4.
assert others["shared"].tolist() == [3, 0, 2, 1, 1]
assert near([alice_shrek, others["Shrek"].mean()], [4, 3.2], 1e-9)

# "The content model is far behind, and even loses to lesson 01's baseline."
assert alone["content"] > alone["tuned baseline"] + 0.02
assert near([alone[name] for name in members], [0.865, 0.863, 0.902])

# The two recommenders, by hand.
assert near(list(hand_mae.values()), [0.61, 0.63, 0.65, 0.67, 0.69], 1e-9)

# The blend's error is the members' error minus their disagreement.
blend_error, members_error = pair_errors("content", 0.5).values()
assert near(blend_error**2, members_error**2 - rmse(said["factors"], said["content"]) ** 2 / 4, 1e-6)

# "The RMSE falls from 0.865 to 0.850, and with the second factorization only to 0.859."
lowest = {name: curve["the blend's error"].min() for name, curve in curves.items()}
assert near([lowest["content"], lowest["another random start"]], [0.850, 0.859], 0.001)
gaps = {name: rmse(said["factors"], predicted) for name, predicted in partners.items()}
assert gaps["another random start"] < gaps["neighbours"] and lowest["neighbours"] < 0.857
assert pair_errors("content", 0.9)["the blend's error"] > alone["factors"]

# "The neighbours get nearly all the weight"; out of fold "every member has a share".
assert weights["from training predictions"]["neighbours"] > 0.9 and beta.min() > 0.15
assert rmse(truth, said @ beta) < min(alone.values()) - 0.01

# "The RMSE falls from 0.845 to 0.837 at λ = 10. Even λ = 0 hardly overfits."
assert best_lam == 10 and near([by_lam[np.inf], by_lam[10]], [0.845, 0.837])
assert by_lam[10] < by_lam[0] < by_lam[10] + 0.004
assert (count(train["user"], train["user"]) > 100).mean() > 0.5

# "Content wins clearly only on films with no ratings … from three on the factorization leads."
lead = by_band["factors"] - by_band["content"]
assert lead.loc[0] > 0.05 and near(lead.loc[[1, 2]], 0, 0.01) and lead.loc[3:].max() < 0
assert near([by_threshold[n] for n in (1, 2, 3)], by_threshold[0] - 0.005, 0.001)
assert by_threshold[10] < by_threshold[0] < by_threshold[20]

# The two stackers' table. A forest's third decimal follows the last bits of the factorization's answers.
assert near(stacked["ridge"], 0.836, 0.0005) and near(stacked["random forest"], 0.8295, 0.001)

# "The best member has 0.855, and the forest 0.824. Plain weighting … brings half of that gain."
best_member, best_hybrid = everywhere[list(members)].min(), everywhere["stacked: random forest"]
assert near([best_member, best_hybrid], [0.855, 0.824]) and best_hybrid == everywhere.min()
assert 0.4 < (best_member - everywhere["weighted"]) / (best_member - best_hybrid) < 0.6
assert everywhere.loc["weighted":].max() < best_member - 0.01

# "Switching does little overall, but on cold films it beats both collaborative members by far."
assert near(everywhere["switching"], best_member, 0.005)
assert on_cold["switching"] < on_cold[["factors", "neighbours"]].min() - 0.04

# The package agrees.
assert near(weighted.weights_, beta, 0.05) and np.allclose(switched.predict(validation), ours)

# "Every winner is in at least two lists."
assert winners[list(members)].count(axis=1).min() >= 2

# "The net does about as well as the forest, and both beat ridge regression."
assert near(net_rmse, stacked["random forest"], 0.005)
assert max(net_rmse, stacked["random forest"]) < stacked["ridge"]

# Boosting by hand; at 0.8 "the hybrid beats both of its parts", and at 0 it "is worse than kNN alone".
assert near(four_boosted["rating"], [5, 4.17, 2, 3.17, 4, 1], 0.005)
assert try_boosting(0.8, 10)[2].idxmin() == "boosted kNN"
assert try_boosting(0, 10)[2].idxmin() == "kNN alone"

# "The two descriptions together do best", and the first row has 0.847.
assert combined["RMSE"].idxmin() == "both" and near(combined["RMSE"].iloc[0], 0.847)

# Simulated groups help at a strength of 0.5, and slightly hurt at 0.
assert 0.78 < simulated_errors(0.5)["demographic"] < simulated_errors(0.5)["baseline"] - 0.03
assert 0 < simulated_errors(0)["demographic"] - simulated_errors(0)["baseline"] < 0.01

# "Only about 300 validation ratings each. Those in the second band happen to vary more."
assert near([(n_i == 1).sum(), (n_i == 2).sum()], 300, 50)
assert truth[n_i == 2].std() > truth[n_i == 1].std() + 0.05

# "The tuned baseline has 0.866 here."
assert near(everywhere["tuned baseline"], 0.866, 0.001)
