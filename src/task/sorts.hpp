#pragma once

// What each sort of wait and of journal entry is like.

#include <tactus/detail/journal.hpp>

#include <array>
#include <cstddef>

namespace tactus::detail {

struct SortTraits {
    const char* name = "";     // for errors and the inspector
    bool is_wait = false;      // its entry says that a fiber went on
    bool has_outcome = false;  // the entry says how the wait ended
    bool has_message = false;  // the wait is for a type of message
    bool is_fork = false;
};

inline constexpr std::array sort_traits{
    /* none */ SortTraits{"nothing"},
    /* start */ SortTraits{.name = "the start of a branch", .is_wait = true},
    /* resume */ SortTraits{.name = "the end of a pause", .is_wait = true},
    /* time */ SortTraits{.name = "a wait for time", .is_wait = true},
    /* frames */ SortTraits{.name = "a wait for frames", .is_wait = true},
    /* condition */ SortTraits{.name = "a wait for a condition", .is_wait = true, .has_outcome = true},
    /* message */
    SortTraits{.name = "a wait for the message", .is_wait = true, .has_outcome = true, .has_message = true},
    /* published */
    SortTraits{.name = "a wait for the published message",
               .is_wait = true,
               .has_outcome = true,
               .has_message = true},
    /* answer */
    SortTraits{.name = "a wait for the answer", .is_wait = true, .has_outcome = true, .has_message = true},
    /* work */ SortTraits{.name = "a wait for work", .is_wait = true, .has_outcome = true},
    /* any */ SortTraits{.name = "any()", .is_wait = true, .is_fork = true},
    /* all */ SortTraits{.name = "all()", .is_wait = true, .is_fork = true},
    /* once */ SortTraits{"once()"},
    /* now */ SortTraits{"now()"},
    /* random */ SortTraits{"a random draw"},
    /* play */ SortTraits{"play()"},
    /* send */ SortTraits{"send()"},
    /* publish */ SortTraits{"publish()"},
    /* create */ SortTraits{"create()"},
    /* cue */ SortTraits{"cue()"},
    /* skipping */ SortTraits{"skipping()"},
    /* patch */ SortTraits{"patched()"},
    /* pause */ SortTraits{"a pause"},
    /* drop */ SortTraits{"the end of a branch that lost"},
    /* checkpoint */ SortTraits{"a checkpoint"},
};
inline constexpr auto last_sort = static_cast<Sort>(sort_traits.size() - 1);
static_assert(last_sort == Sort::checkpoint);

constexpr const SortTraits& traits_of(Sort sort) noexcept {
    return sort_traits[static_cast<std::size_t>(sort)];
}

}  // namespace tactus::detail
