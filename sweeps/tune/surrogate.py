"""The surrogate: a Gaussian process for each target, so that a few games on many candidates say where to look next.

Optuna's own needs PyTorch and one noise level for all trials. Here each candidate has its own, and candidates that
share deals share their errors. The model only steers the search: nothing that it predicts is ever reported.

Rasmussen and Williams (2006), "Gaussian Processes for Machine Learning", chapters 2 and 5.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.sweeps.config.study import Target

from .bands import UNMEASURED, TargetBands
from .candidates import Candidate, Posterior
from .space import Floats, PointArray, Space

#: The models see no more candidates than this: the first few, which cover the space, and the best of the rest.
_MODELLED, _FIRST_FEW = 96, 16
_LEAST_MODELLED = 4
#: Beyond this many tolerances from the band, figures are compressed, so that wild ones do not swamp the fit.
_LINEAR_REACH = 30.0
#: Priors on the logs of the settings: a smooth trend, and a little roughness from whole chips and cards.
_USUAL_LENGTH, _USUAL_ROUGHNESS = 1.0, 0.3
_PRIOR_WEIGHT = 0.7
_LEAST_ROUGHNESS = 0.1
#: Correlations read from 128 blocks are noisy, so they are shrunk by this factor.
_TRUST_IN_SHARING = 0.8
_FIRST_STEPS, _LATER_STEPS = 14, 6
_ROOT_5 = 5**0.5


class GaussianProcess:
    def __init__(self, is_number: NDArray[np.bool_]) -> None:
        self._is_number = is_number
        #: The logs of each rule's length scale, of the trend's size and of the roughness.
        self._settings: Floats = np.empty(0)

    def fit(self, places: Floats, values: Floats, errors: Floats, blocks: Floats, *, retune: bool) -> None:
        """`values` are in tolerances from the band's centre, and `blocks` split each error among blocks of deals."""
        self._places, self._values = places, _LINEAR_REACH * np.arcsinh(values / _LINEAR_REACH)
        errors = errors / np.cosh(self._values / _LINEAR_REACH)
        directions = blocks / np.maximum(np.linalg.norm(blocks, axis=1, keepdims=True), 1e-300)
        correlations = _TRUST_IN_SHARING * _product(directions, directions.T)
        np.fill_diagonal(correlations, 1.0)
        self._noise = correlations * np.outer(errors, errors)
        self._mean, self._size = float(self._values.mean()), max(float(self._values.std()), 1.0)
        self._squares = self._squared_distances(places)
        if retune or not self._settings.size:
            self._retune()
        self._solve(self._settings)

    def predict(self, places: Floats) -> tuple[Floats, Floats]:
        """The figure and its error at candidates not yet tried."""
        return self._posterior(self._trend(self._squared_distances(places), self._settings)[0])

    def smoothed(self) -> tuple[Floats, Floats]:
        """The figure and its error at the candidates tried, each in the light of all the others."""
        return self._posterior(self._signal)

    def _posterior(self, covariances: Floats) -> tuple[Floats, Floats]:
        mean = self._mean + (covariances * self._weights).sum(axis=1)
        explained = (_product(covariances, self._inverse) * covariances).sum(axis=1)
        spread = np.sqrt(np.maximum(np.exp(2 * self._settings[-2:]).sum() - explained, 1e-6))
        stretch = np.clip(mean / _LINEAR_REACH, -30, 30)
        return _LINEAR_REACH * np.sinh(stretch), spread * np.cosh(stretch)

    def _squared_distances(self, places: Floats) -> Floats:
        """By rule, then by candidate and observation."""
        apart = places.T[:, :, None] - self._places.T[:, None, :]
        apart[~self._is_number] = apart[~self._is_number] != 0
        return apart * apart

    def _trend(self, squares: Floats, settings: Floats) -> tuple[Floats, Floats]:
        """A Matérn 5/2 covariance, and the factor that its slopes in the length scales share."""
        distance = _ROOT_5 * np.sqrt(np.einsum("dij,d->ij", squares, np.exp(-2 * settings[:-2])))
        decay = np.exp(2 * settings[-2] - distance)
        return decay * (1 + distance + distance * distance / 3), decay * (1 + distance) * 5 / 3

    def _solve(self, settings: Floats) -> tuple[Floats, Floats]:
        trend, slope = self._trend(self._squares, settings)
        self._signal = trend + np.exp(2 * settings[-1]) * np.eye(len(trend))
        self._inverse = np.linalg.inv(self._signal + self._noise)
        self._weights = (self._inverse * (self._values - self._mean)).sum(axis=1)
        return trend, slope

    def _retune(self) -> None:
        """Climbs the likelihood by the signs of its slopes, which rounding in the last digits cannot sway."""
        usual = np.log([*[_USUAL_LENGTH] * len(self._is_number), 1.5 * self._size, _USUAL_ROUGHNESS])
        settings, rounds = (self._settings, _LATER_STEPS) if self._settings.size else (usual, _FIRST_STEPS)
        steps, last = np.full(len(usual), 0.3), np.zeros(len(usual))
        for _ in range(rounds):
            trend, slope = self._solve(settings)
            pull = np.outer(self._weights, self._weights) - self._inverse
            lengths = np.einsum("dij,ij->d", self._squares, pull * slope) * np.exp(-2 * settings[:-2]) / 2
            slopes = np.array([*lengths, (pull * trend).sum(), np.trace(pull) * np.exp(2 * settings[-1])])
            signs = np.sign(np.round(slopes - _PRIOR_WEIGHT * (settings - usual), 4))
            steps *= np.where(signs * last < 0, 0.5, 1.2)
            settings, last = settings + signs * steps, signs
            settings[-1] = max(settings[-1], np.log(_LEAST_ROUGHNESS))
        self._settings = settings


class Surrogate:
    """One model for each target."""

    def __init__(self, space: Space, targets: Sequence[Target]) -> None:
        self._space, self._targets, self._bands = space, targets, TargetBands.safe(targets)
        self._models = [GaussianProcess(space.is_number) for _ in targets]
        self._is_fitted = [False] * len(targets)

    def fit(self, candidates: Sequence[Candidate], *, retune: bool) -> Posterior:
        """Returns the candidates' own figures, sharpened by their neighbours'."""
        own = Posterior.of([candidate.evaluations for candidate in candidates], self._targets)
        values, errors = own.values.copy(), own.errors.copy()
        rank = self._bands.miss(own.values) + own.errors.mean(axis=1)
        rank[:_FIRST_FEW] = -UNMEASURED
        chosen = np.sort(np.argsort(rank, kind="stable")[:_MODELLED])
        for at, (model, centre) in enumerate(zip(self._models, self._bands.centre, strict=True)):
            rows = chosen[np.isfinite(own.values[chosen, at])]
            self._is_fitted[at] = len(rows) >= _LEAST_MODELLED
            if self._is_fitted[at]:
                places = self._space.places(np.array([candidates[row].point for row in rows]))
                blocks = np.array([candidates[row].evaluations[at].measure.errors for row in rows])
                model.fit(places, own.values[rows, at] - centre, own.errors[rows, at], blocks, retune=retune)
                smooth, errors[rows, at] = model.smoothed()
                values[rows, at] = smooth + centre
        return Posterior(values, errors)

    def predict(self, points: PointArray) -> Posterior:
        """A target with no model yet is taken to be met everywhere, so that the others steer."""
        places = self._space.places(points)
        values = np.tile(self._bands.centre, (len(points), 1))
        errors = np.ones_like(values)
        for at, model in enumerate(self._models):
            if self._is_fitted[at]:
                offsets, errors[:, at] = model.predict(places)
                values[:, at] += offsets
        return Posterior(values, errors)


def _product(left: Floats, right: Floats) -> Floats:
    """Without BLAS, whose threads would spin against the workers for products this small."""
    product: Floats = np.einsum("ik,kj->ij", left, right)
    return product
