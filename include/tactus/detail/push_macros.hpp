// Sets aside the macros that engines and toolkits make of plain words. Every header includes this first,
// before the standard headers too, and pop_macros.hpp last. The pairs nest, so neither file has a guard.

// Unreal
#pragma push_macro("check")
#undef check
#pragma push_macro("ensure")
#undef ensure
#pragma push_macro("verify")
#undef verify

// Qt
#pragma push_macro("emit")
#undef emit
#pragma push_macro("foreach")
#undef foreach
#pragma push_macro("forever")
#undef forever
#pragma push_macro("signals")
#undef signals
#pragma push_macro("slots")
#undef slots

// Xlib
#pragma push_macro("Always")
#undef Always
#pragma push_macro("Bool")
#undef Bool
#pragma push_macro("False")
#undef False
#pragma push_macro("None")
#undef None
#pragma push_macro("Status")
#undef Status
#pragma push_macro("Success")
#undef Success
#pragma push_macro("True")
#undef True
#pragma push_macro("index")
#undef index

// windows.h
#pragma push_macro("far")
#undef far
#pragma push_macro("interface")
#undef interface
#pragma push_macro("max")
#undef max
#pragma push_macro("min")
#undef min
#pragma push_macro("near")
#undef near
#pragma push_macro("small")
#undef small
