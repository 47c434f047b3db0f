"""What the rules for annotations, calls and members may ask of the evaluator that applies them."""

import ast
from collections.abc import Callable, Hashable, Sequence
from typing import Protocol

from codegen.impact.inference.libraries import Libraries
from codegen.impact.inference.values import Values
from codegen.impact.source.modules import Project
from codegen.impact.source.scopes import Binding, Scope


class Evaluation(Protocol):
    """Expressions nest in any order, so each rule hands the parts of its own back to this."""

    project: Project
    libraries: Libraries

    def value(self, node: ast.AST, scope: Scope) -> Values:
        """Return what an expression can stand for."""

    def any_of(self, nodes: Sequence[ast.expr], scope: Scope) -> Values:
        """Return the values of all these expressions."""

    def member(self, owners: Values, name: str) -> Values:
        """Return an attribute of any of the values."""

    def bound(self, bindings: Sequence[Binding]) -> Values:
        """Return the values of a name's bindings."""

    def once(self, key: Hashable, work: Callable[[], Values]) -> Values:
        """Do a piece of work once."""
