#include "persist/file.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <random>
#include <string>

#ifdef __unix__
#include <sys/resource.h>

#include <csignal>
#endif

namespace tactus::detail {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class File : public testing::Test {
protected:
    void SetUp() override { ASSERT_TRUE(fs::create_directory(folder)); }
    void TearDown() override { fs::remove_all(folder); }

    [[nodiscard]] std::string path(const std::string& name) const {
        const std::u8string utf8 = folder.u8string();
        return std::string(utf8.begin(), utf8.end()) + "/" + name;
    }
    [[nodiscard]] const char* write(const std::string& name, const std::string& text) const {
        return write_file_atomically(path(name).c_str(), std::as_bytes(std::span(text)));
    }
    // The content, or the cause of the failure.
    [[nodiscard]] std::string read(const std::string& name) const {
        Vec<std::byte> bytes(*std::pmr::new_delete_resource());
        const char* cause = read_file(path(name).c_str(), bytes);
        return cause != nullptr ? cause
                                : std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
    [[nodiscard]] auto file_count() const { return std::distance(fs::directory_iterator(folder), {}); }

    fs::path folder = fs::temp_directory_path() / ("tactus-file-" + std::to_string(std::random_device{}()));
};

TEST_F(File, IsWrittenReplacedAndRead) {
    const std::string name = "sp\xC3\xA4t.sav";
    for (const std::string& text :
         {std::string("a\r\n\0\x1A", 5), std::string(300'000, 'x'), std::string()}) {
        ASSERT_STREQ(write(name, text), nullptr);
        EXPECT_EQ(read(name), text);
        EXPECT_EQ(file_count(), 1);
    }
}

TEST_F(File, LeavesAnotherWritersTemporaryAlone) {
    ASSERT_STREQ(write("tactus-0.tmp", "theirs"), nullptr);
    ASSERT_STREQ(write("save", "ours"), nullptr);
    EXPECT_EQ(read("tactus-0.tmp"), "theirs");
    EXPECT_EQ(read("save"), "ours");
}

TEST_F(File, BadPathsGiveTheirCause) {
    fs::create_directory(folder / "inner");
    EXPECT_THAT(read("missing"), HasSubstr("does not exist"));
    EXPECT_THAT(read("inner"), HasSubstr("names a folder"));
    EXPECT_THAT(write("missing/save", "x"), HasSubstr("does not exist"));
    EXPECT_THAT(write("inner", "x"), HasSubstr("names a folder"));
    EXPECT_THAT(write(std::string(5000, 'n'), "x"), HasSubstr("too long"));
    EXPECT_THAT(write_file_atomically(nullptr, {}), HasSubstr("empty"));
    Vec<std::byte> bytes(*std::pmr::new_delete_resource());
    bytes.resize(3, {});
    EXPECT_THAT(read_file("", bytes), HasSubstr("empty"));
    EXPECT_EQ(bytes.size(), 3U);
    EXPECT_EQ(file_count(), 1);
}

#ifdef __unix__

TEST_F(File, KeepsLinksAndPermissions) {
    ASSERT_STREQ(write("save", "old"), nullptr);
    fs::permissions(folder / "save", fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("save", folder / "link");
    ASSERT_STREQ(write("link", "new"), nullptr);
    EXPECT_EQ(read("save"), "new");
    EXPECT_EQ(fs::status(folder / "save").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(File, IsMadeAtTheEndOfDanglingLinks) {
    fs::create_directory(folder / "cloud");
    fs::create_symlink(folder / "cloud/inner", folder / "outer");
    fs::create_symlink("save", folder / "cloud/inner");
    ASSERT_STREQ(write("outer", "new"), nullptr);
    EXPECT_EQ(read("cloud/save"), "new");
    EXPECT_TRUE(fs::is_symlink(folder / "outer") && fs::is_symlink(folder / "cloud/inner"));

    fs::create_symlink("loop", folder / "loop");
    EXPECT_THAT(write("loop", "x"), HasSubstr("form a loop"));
    fs::create_symlink("missing/save", folder / "astray");
    EXPECT_THAT(write("astray", "x"), HasSubstr("does not exist"));
}

TEST_F(File, ThatIsReadOnlyIsLeftAlone) {
    ASSERT_STREQ(write("save", "old"), nullptr);
    fs::permissions(folder / "save", fs::perms::owner_read | fs::perms::group_read);
    EXPECT_THAT(write("save", "new"), HasSubstr("read-only"));
    EXPECT_EQ(read("save"), "old");
    EXPECT_EQ(file_count(), 1);
}

TEST_F(File, TooLargeIsRefusedUnread) {
    ASSERT_STREQ(write("save", ""), nullptr);
    fs::resize_file(folder / "save", max_file_size + 1);  // sparse
    EXPECT_THAT(read("save"), HasSubstr("4 GiB"));
}

// A limit on file size stands in for a full disk, and its signal for a kill in mid-write.
TEST_F(File, OldContentOutlastsAFailedOrKilledWrite) {
    ASSERT_STREQ(write("save", "old"), nullptr);
    const auto write_past_limit = [&](void (*on_limit)(int)) {
        const rlimit limit{4096, 4096};
        setrlimit(RLIMIT_FSIZE, &limit);
        std::signal(SIGXFSZ, on_limit);
        std::_Exit(write("save", std::string(100'000, 'x')) != nullptr ? 3 : 0);
    };
    EXPECT_EXIT(write_past_limit(SIG_IGN), testing::ExitedWithCode(3), "");
    EXPECT_EQ(read("save"), "old");
    EXPECT_EQ(file_count(), 1);

    EXPECT_EXIT(write_past_limit([](int) { std::raise(SIGKILL); }), testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(read("save"), "old");
    EXPECT_STREQ(write("save", "new"), nullptr);
}

#endif

}  // namespace
}  // namespace tactus::detail
