"""Stands for a header-only package of Conan's registry. HEADERS is the folder of the system's copy."""

import os
from pathlib import Path

from conan import ConanFile
from conan.tools.files import copy


class StandIn(ConanFile):
    package_type = "header-library"

    def package(self) -> None:
        headers = Path(os.environ["HEADERS"])
        copy(self, "*", headers, Path(self.package_folder, "include", headers.name))

    def package_info(self) -> None:
        name = "EnTT" if self.name == "entt" else self.name
        self.cpp_info.set_property("cmake_file_name", name)
        self.cpp_info.set_property("cmake_target_name", f"{name}::{name}")
