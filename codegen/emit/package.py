"""Assembles the files of the generated package."""

import dataclasses

from codegen.api import build, names
from codegen.api.module import PythonApi
from codegen.config import Docs
from codegen.emit import formatting, json_schema, method_table, models
from codegen.emit.annotations import Annotations
from codegen.emit.declarations import Declarations
from codegen.emit.plan import Module, RevisionPlan, RootPlan
from codegen.emit.sorting import import_order
from codegen.model import snapshot
from codegen.protocol import conventions
from codegen.protocol.lifecycle import Deprecation
from codegen.protocol.methods import tags_results
from codegen.templating import PACKAGE, render

Files = dict[str, str]
_METHOD_HELPERS = ("Extension", "ExtensionModule", "Method", "Sender")


def _module(template: str, **values: object) -> str:
    return formatting.format_source(render(f"package/{template}.py", **values))


def root(plan: RootPlan) -> Files:
    """Return the files that all revisions share."""
    runtime = sorted((PACKAGE / "runtime").glob("*.py"))
    files = {f"_runtime/{path.name}": path.read_text(encoding="utf-8") for path in runtime}
    module, _, base = (plan.base_class or "pydantic.BaseModel").replace(":", ".").rpartition(".")
    # A relative module is given from the package's root, one level above `_runtime`.
    module = f"{module}." if not module.strip(".") else module
    module = f".{module}" if module.startswith(".") else module
    warning = "UserWarning" if plan.user_warnings else "DeprecationWarning"
    modules = {name: names.module_name(name) for name in plan.revisions}
    return files | {
        "_runtime/settings.py": _module("settings", module=module, base=base, warning=warning),
        "__init__.py": _module("root", modules=modules, latest=plan.latest),
        "extensions.py": _module("extensions"),
        "py.typed": "",
    }


def _arguments(record: Deprecation) -> dict[str, object]:
    given = {"feature": record.feature, "message": record.message} | dataclasses.asdict(record)
    return {key: value for key, value in given.items() if value and key != "subject"}


@dataclasses.dataclass(frozen=True)
class _SubPackage:
    """A revision or an extension. `up` leads from its modules to the package's root."""

    module: Module
    docs: Docs
    api: PythonApi
    up: str

    def _imports(self, spell: Annotations) -> str:
        local = {
            "wire": (f"{self.up}_runtime", "wire"),
            "ProtocolError": (f"{self.up}_runtime.errors", "ProtocolError"),
            **{name: (f"{self.up}_runtime.messages", name) for name in ("Messages", "Tagging")},
            **{name: (f"{self.up}_runtime.methods", name) for name in _METHOD_HELPERS},
            "core": ("...", "_models"),
            "CORE_DEPRECATIONS": ("..._deprecations", "DEPRECATIONS"),
            "models": (".", "_models"),
            "DEPRECATIONS": ("._deprecations", "DEPRECATIONS"),
        }
        return models.import_block(spell.used, local)

    def _models(self) -> str:
        declarations = Declarations(self.api, self.docs)
        pieces = list(models.render(declarations))
        head = render(
            "package/models.py",
            name=self.module.schema.name,
            imports=self._imports(declarations.annotations),
            redeclares=any(each.bases or each.indexes for each in self.api.classes.values()),
            deprecates=bool(self.api.records or (self.api.core and self.api.core.records)),
        )
        return formatting.format_module(head, pieces)

    def _exports(self, functions: list[str]) -> str:
        api = self.api
        warning = {
            python: record.feature
            for name, python in api.python_names.items()
            if (record := api.deprecation_of(name))
            and not record.values
            and name not in api.classes
        }
        quiet = [python for python in api.python_names.values() if python not in warning]
        return _module(
            "exports",
            name=self.module.schema.name,
            up=self.up,
            functions=functions,
            names=sorted(quiet, key=lambda name: import_order(name, fold=True)),
            warning=dict(sorted(warning.items())),
            everything=sorted([*quiet, *functions, "DEPRECATIONS"], key=import_order),
            deprecates=bool(api.records),
        )

    def files(self) -> Files:
        """Return the sub-package's files."""
        spell, schema = Annotations(self.api, qualifier="models"), self.module.schema
        wholes = self.api.envelopes.wholes if self.api.envelopes else {}
        values: dict[str, object] = {
            "name": schema.name,
            "up": self.up,
            "rows": method_table.rows(spell, self.api, self.api.methods, wholes),
            "deprecates": bool(self.api.records),
        }
        template, functions, helpers = "methods", ["METHODS"], ["Mapping", "Method"]
        if (extension := self.api.extension) and self.api.core:
            template, functions = "extension_methods", ["EXTENSION", "METHODS"]
            helpers.append("Extension")
            values |= {
                "identifier": extension.identifier,
                "core": self.api.core.schema.name,
                "settings": extension.settings and spell.hint(extension.settings),
                "results": {
                    m: method_table.spell_results(spell, r) for m, r in extension.results.items()
                },
            }
        elif self.api.envelopes is not None:
            template = "messages"
            functions += ["build_message", "build_response", "parse_message", "parse_result"]
            helpers += ["Any", "ExtensionModule", "Messages", "ProtocolError", "Sender", "Sequence"]
            helpers += ["TypeAlias", "overload", "wire", *["Tagging"] * tags_results(schema)]
            helpers += ["Literal"] * any(method.results for method in self.api.methods.values())
            roles = {role: spell.name(name) for role, name in self.api.envelopes.roles.items()}
            calls = (m for m in self.api.methods.values() if not m.embedded)
            known = [spell.name(wholes.get(name, name)) for call in calls for name in call.messages]
            values |= {
                "roles": roles,
                "known": spell.join([*known, roles["result"], roles["error"]]),
                "batches": self.api.envelopes.batches,
                "tagging": tags_results(schema) and conventions,
            }
        spell.used |= {helper: helper for helper in helpers}
        records = {feature: _arguments(record) for feature, record in self.module.records.items()}
        return {
            "__init__.py": self._exports(functions),
            "_models.py": self._models(),
            "_methods.py": _module(template, imports=self._imports(spell), **values),
            "_deprecations.py": _module(
                "deprecations", name=schema.name, up=self.up, records=records
            ),
            "schema.json": json_schema.document(schema, self.module.records),
            "snapshot.json": snapshot.dumps(schema),
        }


def revision(plan: RevisionPlan) -> Files:
    """Return the files of one revision's sub-package, with its extensions."""
    core = build.of_revision(plan.module.schema, plan.module.records)
    files = _SubPackage(plan.module, plan.docs, core, "..").files()
    modules = {}
    for entry, module in plan.extensions:
        api = build.of_extension(module.schema, module.records, entry, core)
        folder = modules[entry.identifier] = names.module_name(module.schema.name)
        for path, text in _SubPackage(module, plan.docs, api, "....").files().items():
            files[f"extensions/{folder}/{path}"] = text
    if modules:
        files["extensions/__init__.py"] = _module("extension_index", modules=modules)
    return {f"{names.module_name(core.schema.name)}/{path}": text for path, text in files.items()}
