#pragma once

// Saving, loading and hashing programs and values. A program is saved as the calls that would build it, and
// loaded through the compiler. Of a pointer target, a hash has only the timing.

#include "action/compiler.hpp"
#include "core/saver.hpp"

namespace tactus::detail {

// False if a loaded one does not fit.
bool visit_value(Codec& codec, std::string_view name, const ValueType& type, const Format& format,
                 void* value, Remedy remedy = Remedy::drop_work);

// A loaded program has one user; it is zero if it could not be loaded.
void visit_program(Codec& codec, Core& core, Properties& properties, CompilerScratch& scratch, Ref& ref);

void visit_locals(Codec& codec, const Playback& playback, Strand& root);

}  // namespace tactus::detail
