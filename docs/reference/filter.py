"""Prints a header as Doxygen should see it: with its sections as groups, and without what is not API."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def without_details(text: str) -> str:
    """Of the namespace detail, keeps only the documented classes, without their constructors and `emit`."""
    def keep(block: re.Match[str]) -> str:
        classes = "".join(re.findall(r"(?ms)^///.*?^};\n", block[0]))
        classes = re.sub(r"(?m)^    (?=(explicit )?[A-Z]\w*\(|void emit\()", "    /// Not API.\n    ", classes)
        return "namespace detail {\n" + classes + "}\n"

    text = re.sub(r"(?ms)^namespace detail {\n([^{}]*}\n|.*?^}  // namespace detail\n)", keep, text)
    return re.sub(r"(?ms)^(template <[^\n]*>\nstruct std::.*?};\n)", "", text)


def lines_for_doxygen(text: str) -> Iterator[str]:
    in_group = False
    for line in text.splitlines():
        section = re.match(r"    // ---- (.*)", line)
        if in_group and (section or line in ("private:", "protected:", "};")):
            in_group = False
            yield "///@}"
        if line == "protected:" or (section and section[1].startswith(("Not API", "Common slips", "A common slip"))):
            yield "private:"
        elif section:
            in_group = True
            title, _, more = section[1].partition(". ")
            yield f"/// @name {title}\n/// {more}\n///@{{"
        else:
            yield re.sub(r"(///<?) Not API", r"\1 @private ", line)


def main() -> None:
    text = without_details(Path(sys.argv[1]).read_text(encoding="utf-8"))
    opening = re.search(r"#pragma once\n\n((?://.*\n)*)", text)
    print("/// @file\n" + re.sub(r"(?m)^//", "///", opening[1] if opening else ""))
    print("\n".join(lines_for_doxygen(text)))


if __name__ == "__main__":
    main()
