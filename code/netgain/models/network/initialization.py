"""Which rule gave the first weights. Their variance alone cannot tell, as two rules agree for some shapes of layer."""

import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from torch import Tensor
from torch.overrides import TorchFunctionMode

from netgain.results.network import Initialization

FUNCTIONS: dict[str, Initialization] = {
    **dict.fromkeys(("kaiming_normal_", "kaiming_uniform_"), "he"),
    **dict.fromkeys(("xavier_normal_", "xavier_uniform_"), "xavier"),
}
VARIANCES: dict[Initialization, Callable[[int, int], float]] = {
    "he": lambda units, inputs: 2 / inputs,
    "xavier": lambda units, inputs: 2 / (inputs + units),
    "pytorch": lambda units, inputs: 1 / (3 * inputs),
}


class InitializationWatcher(TorchFunctionMode):
    """While a module is built, notes the rule that last wrote to each tensor."""

    def __init__(self) -> None:
        super().__init__()
        self.rules: dict[int, Initialization | None] = {}  # by the address of the tensor's values

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        output, name = function(*args, **(kwargs or {})), function.__name__
        if isinstance(output, Tensor) and name.endswith("_") and not name.endswith("__"):  # it works in place
            stack = traceback.walk_stack(inspect.currentframe())
            calls = [(frame.f_globals.get("__name__"), frame.f_code.co_name) for frame, _ in stack]
            names = [name, *(caller for module, caller in calls if module == "torch.nn.init")]
            rule = next((FUNCTIONS[each] for each in names if each in FUNCTIONS), None)
            is_default = ("torch.nn.modules.linear", "reset_parameters") in calls
            self.rules[output.data_ptr()] = "pytorch" if is_default else rule
        return output

    def rule_of(self, weights: Sequence[Tensor]) -> Initialization | None:
        """The one rule that drew all these weights, with its usual gain."""
        rules = {self.rules.get(weight.data_ptr()) if weight.ndim == 2 else None for weight in weights}
        rule = rules.pop() if len(rules) == 1 else None
        return (
            rule if rule and all(_has_variance(weight, VARIANCES[rule](*weight.shape)) for weight in weights) else None
        )


def _has_variance(weight: Tensor, variance: float) -> bool:
    standard_error = (2 / weight.numel()) ** 0.5
    return abs(weight.detach().square().mean().item() / variance - 1) < 5 * standard_error
