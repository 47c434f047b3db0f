# SPDX-License-Identifier: Apache-2.0
"""Support code that every generated package carries as `_runtime`.

This folder is a part of mcp-typegen, and is under the Apache License, Version 2.0:
https://www.apache.org/licenses/LICENSE-2.0
"""
