"""What changed between two schemas, with no verdict and no prose.

`Edit` is a closed union of frozen dataclasses. Rules judge an edit, and every reported change
carries the one that it is about. To learn what a change is, `match` on its edit.
"""

from typing import TypeAlias

from codegen.diff.edits.contract import ContractEdit
from codegen.diff.edits.fields import FieldEdit, FieldsMoved
from codegen.diff.edits.lifecycle import LifecycleEdit
from codegen.diff.edits.methods import ErrorEdit, MethodEdit, ResultEdit
from codegen.diff.edits.python import PythonEdit
from codegen.diff.edits.types import TypeEdit

Edit: TypeAlias = (
    MethodEdit
    | ResultEdit
    | ErrorEdit
    | FieldEdit
    | FieldsMoved
    | TypeEdit
    | PythonEdit
    | LifecycleEdit
    | ContractEdit
)
