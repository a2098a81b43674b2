"""Packages this checkout: conan create packaging/conan -s compiler.cppstd=20"""

import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, CMakeDeps, CMakeToolchain, cmake_layout
from conan.tools.files import copy, rmdir


class TactusConan(ConanFile):
    name = "tactus"
    description = "Game logic over time, on one exact and rewindable timeline"
    license = "MIT"
    topics = ("game", "tween", "coroutine", "state-machine", "behaviour-tree", "replay")
    package_type = "library"
    # Conan replaces these two with objects of its own.
    settings: Any = ("os", "arch", "compiler", "build_type")
    options: Any = {name: [True, False] for name in ("shared", "fPIC", "with_files", "with_entt")}
    default_options = {"shared": False, "fPIC": True, "with_files": False, "with_entt": False}
    implements = ["auto_shared_fpic"]

    def _checkout(self) -> Path:
        return Path(self.recipe_folder).parents[1]

    def set_version(self) -> None:
        header = (self._checkout() / "include/tactus/version.hpp").read_text(encoding="utf-8")
        self.version = ".".join(re.findall(r"#define TACTUS_VERSION_[A-Z]+ (\d+)", header))

    def export_sources(self) -> None:
        for name in ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*", "src/*", "extras/*", "tools/gdb/*"):
            copy(self, name, self._checkout(), self.export_sources_folder, excludes="build*")

    def layout(self) -> None:
        cmake_layout(self)

    def requirements(self) -> None:
        if self.options.with_files:
            self.requires("nlohmann_json/[>=3.10 <4]")
        if self.options.with_entt:
            self.requires("entt/[>=3.16 <4]", transitive_headers=True)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def generate(self) -> None:
        toolchain = CMakeToolchain(self)
        for part in ("BUILD_TOOLS", "BUILD_SAMPLES", "BUILD_BENCHMARKS", "BUILD_TESTS", "CCACHE"):
            toolchain.cache_variables[f"TACTUS_{part}"] = False
        # An optional library is built when its dependency is found, which must not be left to chance.
        toolchain.cache_variables.update({
            "CMAKE_DISABLE_FIND_PACKAGE_nlohmann_json": not self.options.with_files,
            "CMAKE_DISABLE_FIND_PACKAGE_EnTT": not self.options.with_entt,
            "CMAKE_DISABLE_FIND_PACKAGE_PkgConfig": True,
        })
        toolchain.generate()
        CMakeDeps(self).generate()

    def build(self) -> None:
        cmake = CMake(self)
        cmake.configure()
        cmake.build()

    def package(self) -> None:
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder, "licenses"))
        for folder in ("lib/cmake", "lib/pkgconfig", "share/doc"):
            rmdir(self, str(Path(self.package_folder, folder)))

    def package_info(self) -> None:
        self.cpp_info.set_property("cmake_target_name", "tactus::all")
        parts = self.cpp_info.components
        parts["tactus"].libs = ["tactus"]
        parts["inbox"].libs = ["tactus_inbox"]
        parts["inbox"].requires = ["tactus"]
        if self.settings.os in ("Linux", "FreeBSD"):
            parts["inbox"].system_libs = ["pthread"]
        if self.options.with_files:
            parts["files"].libs = ["tactus_files"]
            parts["files"].requires = ["tactus", "nlohmann_json::nlohmann_json"]
        if self.options.with_entt:
            parts["entt"].requires = ["tactus", "entt::entt"]
