"""A task's own rule for its priority."""


class PriorityWeightStrategy:
    """Can be subclassed. A task that names one gets a warning, and the rule downstream."""
