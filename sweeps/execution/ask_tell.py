"""Optuna, driven by ask and tell, so that a search can play a whole batch of trials together."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

import optuna
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler
from optuna.storages import BaseStorage
from optuna.trial import TrialState

from evenhand.sim.core.errors import InputError
from evenhand.sim.core.text import Text


class AskTell:
    """An Optuna study over fixed distributions. It logs nothing, and words a sampler's failure for its user."""

    def __init__(
        self,
        sampler: BaseSampler,
        distributions: Mapping[str, BaseDistribution],
        *,
        direction: Literal["minimize", "maximize"],
        name: str | None = None,
        storage: BaseStorage | None = None,
    ) -> None:
        self._sampler, self._distributions = sampler, dict(distributions)
        #: Whether the sampler has said that it has nothing left to propose.
        self.is_exhausted = False
        with self._guarded():
            self.study = optuna.create_study(sampler=sampler, direction=direction, study_name=name, storage=storage)
        # A sampler says so by stopping the study, which Optuna itself allows only inside `optimize`.
        self.study.stop = self._stop  # type: ignore[method-assign]

    def ask(self) -> optuna.Trial:
        """A new trial, with a value for every parameter."""
        with self._guarded():
            return self.study.ask(self._distributions)

    def tell(self, trial: optuna.Trial, value: float | None) -> None:
        """Completes a trial, or with no value prunes it."""
        with self._guarded():
            self.study.tell(trial, value, TrialState.PRUNED if value is None else TrialState.COMPLETE)

    def recall(self, params: dict[str, Any], value: float) -> None:
        """Adds a trial that was scored without asking."""
        self.study.add_trial(optuna.trial.create_trial(params=params, distributions=self._distributions, value=value))

    def _stop(self) -> None:
        self.is_exhausted = True

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        verbosity, name = optuna.logging.get_verbosity(), type(self._sampler).__name__
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        try:
            yield
        except ImportError as error:
            raise InputError(
                Text(
                    "The sampler `{name}` needs a missing package ({error}). Install it, or use another sampler.",
                    name=name,
                    error=error,
                )
            ) from error
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise InputError(
                Text("The sampler `{name}` failed ({cause}). Mend it, or use another.", name=name, cause=cause)
            ) from error
        finally:
            optuna.logging.set_verbosity(verbosity)
