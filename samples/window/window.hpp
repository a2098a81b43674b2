#pragma once

#include <SDL.h>
#include <imgui.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>

/// An SDL window with Dear ImGui in it. Failures throw `std::runtime_error`.
class Window {
public:
    Window(const char* title, int width, int height, bool vsync);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Takes input, and begins a frame of Dear ImGui's. False if the user has closed the window.
    bool begin_frame();
    /// Shows the frame, and writes it to the PNG file `screenshot` unless that is empty.
    void end_frame(const std::string& screenshot);

    /// Whether there is a display behind it.
    [[nodiscard]] static bool visible();
    /// Whether `key` went down in this frame, outside a text field.
    [[nodiscard]] bool pressed(SDL_Keycode key) const { return key == key_; }
    /// Whether the key at that place on the keyboard is down, outside a text field.
    [[nodiscard]] static bool held(SDL_Scancode key);
    /// Puts rows of `IM_COL32` pixels into the window's one texture, which keeps the size it first gets.
    SDL_Texture* upload(std::span<const std::uint32_t> pixels, int width);

private:
    template <class T>
    using Owned = std::unique_ptr<T, void (*)(T*)>;

    struct Video {
        Video();
        ~Video() { SDL_Quit(); }
    };

    void write_png(const std::string& file) const;

    Video video_;
    Owned<SDL_Window> window_{nullptr, SDL_DestroyWindow};
    Owned<SDL_Renderer> renderer_{nullptr, SDL_DestroyRenderer};
    Owned<SDL_Texture> texture_{nullptr, SDL_DestroyTexture};
    SDL_Keycode key_ = SDLK_UNKNOWN;
    [[maybe_unused]] bool mouse_down_ = false;
    ImVec2 mouse_{};
};
