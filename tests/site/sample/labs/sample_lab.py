# %% [markdown]
# # A sample lab on $\rho$
#
# The margin is $1/\|w\|$, as [the first page](../index.md) says.
#
# $$ \rho = \frac{1}{\|w\|} \tag{1} $$

# %%
import matplotlib.pyplot as plt
from sklearn.datasets import load_iris

from lectures_code import fit_hard_margin

X, y = load_iris(return_X_y=True)
model = fit_hard_margin(X[:, :2], y == 0)
print("errors:", (model.predict(X[:, :2]) != (y == 0)).sum(), "<$>", "wide " * 40)

# %%

# %% alt="Sepal width against sepal length: two groups."
plt.scatter(X[:, 0], X[:, 1])
plt.xlabel("Sepal length")
plt.show()
