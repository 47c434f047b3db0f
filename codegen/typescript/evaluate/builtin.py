"""The names that TypeScript knows without a declaration."""

from codegen.model.types import NEVER, NULL, UNKNOWN, Boolean, Map, Number, String, Type
from codegen.typescript.evaluate.compiler_types import ANY, EMPTY_OBJECT, union
from codegen.typescript.evaluate.store import UNDEFINED

KEYWORDS: dict[str, Type] = {
    "string": String(),
    "number": Number(),
    "boolean": Boolean(),
    "null": NULL,
    "any": ANY,
    "unknown": UNKNOWN,
    "object": Map(),
    "never": NEVER,
    "undefined": UNDEFINED,
    "void": UNDEFINED,
}
GLOBALS: dict[str, Type] = {
    "String": String(),
    "Number": Number(),
    "Boolean": Boolean(),
    "Object": EMPTY_OBJECT,
    "PropertyKey": union([String(), Number()]),
}
ARRAYS = ("Array", "ReadonlyArray")
UNSUPPORTED = ("Awaited", "ConstructorParameters", "InstanceType", "Parameters", "ReturnType")
NOT_JSON = frozenset(
    [
        "bigint",
        "BigInt",
        "Symbol",
        "Function",
        "Date",
        "RegExp",
        "Error",
        "Promise",
        "PromiseLike",
        "Map",
        "ReadonlyMap",
        "Set",
        "ReadonlySet",
        "WeakMap",
        "WeakSet",
        "WeakRef",
        "Iterable",
        "Iterator",
        "IterableIterator",
        "AsyncIterable",
        "AsyncIterator",
        "AsyncIterableIterator",
        "Generator",
        "AsyncGenerator",
        "ArrayBuffer",
        "ArrayBufferLike",
        "ArrayBufferView",
        "SharedArrayBuffer",
        "DataView",
        "Int8Array",
        "Uint8Array",
        "Uint8ClampedArray",
        "Int16Array",
        "Uint16Array",
        "Int32Array",
        "Uint32Array",
        "Float32Array",
        "Float64Array",
        "BigInt64Array",
        "BigUint64Array",
        "Buffer",
        "Blob",
        "File",
        "URL",
        "URLSearchParams",
        "Headers",
        "FormData",
        "AbortSignal",
        "ReadableStream",
        "WritableStream",
    ]
)
