import numpy as np
import pytest

from evenhand.sweeps.train.shampoo import _product, inverse_root


def covariance(size, seed=0):
    chance = np.random.default_rng(seed)
    samples = chance.normal(size=(size, size // 2)) * chance.lognormal(0, 2, (size, 1))
    return samples @ samples.T


def test_a_product_does_not_depend_on_the_order_of_its_sums():
    chance = np.random.default_rng(1)
    one, other, order = chance.normal(size=(40, 2000)), chance.normal(size=(2000, 30)), chance.permutation(2000)
    assert not np.array_equal(one @ other, one[:, order] @ other[order])
    assert np.array_equal(_product(one, other), _product(one[:, order], other[order]))
    assert _product(one, other) == pytest.approx(one @ other, abs=1e-3)


@pytest.mark.parametrize("size", [2, 64, 200])
def test_the_inverse_root_whitens_a_damped_covariance(size):
    matrix = covariance(size)
    root, damped = inverse_root(matrix), matrix / np.trace(matrix) + np.eye(size) * 1e-3 / size
    whitened = np.linalg.eigvalsh(root @ damped @ root.T)
    assert np.linalg.cond(damped) > 1000 and whitened.min() > 0.3 and whitened.max() < 1.5


def test_no_gradient_at_all_gives_a_finite_root():
    assert np.array_equal(inverse_root(np.zeros((3, 3))), np.eye(3))
