"""Judges the error codes that came or went."""

from dataclasses import replace

from codegen.diff.changes import Reach
from codegen.diff.edits.methods import ErrorAdded, ErrorEdit
from codegen.diff.judge.findings import Finding, Removal, change, sent_by
from codegen.diff.side import Side, answerers
from codegen.model.types import Ref


def judge(old: Side, new: Side, edit: ErrorEdit) -> Finding:
    """Give an edit to an error its verdict."""
    name = edit.name
    if isinstance(edit, ErrorAdded):
        made = change(
            "error-added", name, f"new error {edit.code}", None, new.site(name), edit=edit
        )
        return Finding(replace(made, reach=Reach(types=(name,))), brought=Ref(name))
    message = f"error {edit.code} is no longer defined"
    made = change("error-removed", name, message, old.site(name), edit=edit)
    requests = (method for method in old.methods.values() if method.kind == "request")
    made = sent_by(made, (side for method in requests for side in answerers(method)))
    removal = Removal((old.declarations[name].path,))
    return Finding(replace(made, reach=Reach(types=(name,))), (removal,), took=Ref(name))
